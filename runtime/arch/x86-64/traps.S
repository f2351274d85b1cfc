// SPDX-License-Identifier: LGPL-3.0-or-later
// A call of a library's function passes nothing in %r10 and %r11.
#include "arch-traps.h"

    .hidden hls_trap_targets, hls_spring_trap
    .text
    .globl hls_traps
    .hidden hls_traps
    .type hls_traps, @function
    .balign HLS_TRAP_SIZE
hls_traps:
    .cfi_startproc
    .set number, 0
    .rept HLS_TRAP_COUNT
    endbr64
    mov $number, %r11d
    jmp 1f
    .balign HLS_TRAP_SIZE
    .set number, number + 1
    .endr
1:  lea hls_trap_targets(%rip), %r10
    mov (%r10, %r11, 8), %r10
    test %r10, %r10
    jz 2f
    jmp *%r10
2:  mov %r11d, %edi
    jmp hls_spring_trap
    .cfi_endproc
    .size hls_traps, . - hls_traps

    .section .note.GNU-stack, "", @progbits
