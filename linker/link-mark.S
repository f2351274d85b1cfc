// SPDX-License-Identifier: 0BSD
// Comes with -lmpi into every program that is linked with HLS, whatever built it. If such a program
// lacks the plugin's mark, its build has dropped the plugin, and hlsrun says so.
#include "runtime/marks.h"

    .ident HLS_LINK_MARK

// With --gc-sections, GNU ld drops the comments of a file from which it keeps nothing else.
    .section .init_array, "aw", @init_array

    .section .note.GNU-stack, "", @progbits
