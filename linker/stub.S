// SPDX-License-Identifier: 0BSD
// What an access to an HLS variable calls until hls-relax rewrites it:
//
//     lea  var.hls(%rip), %rax
//     lea  -128(%rsp), %rsp        # the return address must not land in the red zone
//     call hls_get_addr
//
// It turns %rax from the address of a descriptor into the address in the descriptor's slot, and
// keeps the flags and all other registers. It is hidden, so each module calls its own directly.
#include "linker/stub.h"

    .section .text.hls_get_addr, "ax", @progbits
    .globl hls_get_addr
    .hidden hls_get_addr
    .type hls_get_addr, @function
    .p2align 4
hls_get_addr:
    .cfi_startproc
    .cfi_def_cfa_offset 136
    .cfi_offset %rip, -136
    mov (%rax), %rax
    ret $128
    .cfi_endproc
    .size hls_get_addr, . - hls_get_addr
    .ascii HLS_STUB_SIGNATURE

    .section .note.GNU-stack, "", @progbits
