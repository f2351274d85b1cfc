// SPDX-License-Identifier: LGPL-3.0-or-later
// A call through a pointer passes nothing in %r10 and %r11, so only those are changed.
#include "arch-neutral.h"

#define TARGET_SIZE 24

    .hidden hls_neutral_targets
    .text
    .globl hls_neutral_functions
    .hidden hls_neutral_functions
    .type hls_neutral_functions, @function
    .balign HLS_NEUTRAL_SIZE
hls_neutral_functions:
    .cfi_startproc
    .set offset, 0
    .rept HLS_NEUTRAL_COUNT
    endbr64
    mov $offset, %r11d
    jmp 1f
    .balign HLS_NEUTRAL_SIZE
    .set offset, offset + TARGET_SIZE
    .endr
1:  lea hls_neutral_targets(%rip), %r10
    add %r11, %r10
    mov hls_thread_index@gottpoff(%rip), %r11
    movslq %fs:(%r11), %r11
    test %r11, %r11
    js 2f
    imul 8(%r10), %r11
    add (%r10), %r11
    jmp *%r11
2:  jmp *16(%r10)
    .cfi_endproc
    .size hls_neutral_functions, . - hls_neutral_functions

    .section .note.GNU-stack, "", @progbits
