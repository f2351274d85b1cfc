// SPDX-License-Identifier: LGPL-3.0-or-later
// Linked last, this makes the variables that are HLS_COMMON fill whole pages.
    .section hls_common, "aw", @progbits
    .balign 4096 // segment.c checks that this is enough.

    .section .note.GNU-stack, "", @progbits
