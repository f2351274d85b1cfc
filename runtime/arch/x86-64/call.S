// SPDX-License-Identifier: LGPL-3.0-or-later
// hls_call_from(first, second, third, function, code) calls function(first, second, third) so that
// it seems to be called from the object whose code starts at `code`: its return address is the
// first `ret` instruction there, which returns here.
    .text
    .globl hls_call_from
    .hidden hls_call_from
    .type hls_call_from, @function
hls_call_from:
    .cfi_startproc
1:  cmpb $0xc3, (%r8)
    je 2f
    inc %r8
    jmp 1b
2:  lea 3f(%rip), %rax
    push %rax
    .cfi_adjust_cfa_offset 8
    push %r8
    .cfi_adjust_cfa_offset 8
    jmp *%rcx
    .cfi_adjust_cfa_offset -16
3:  ret
    .cfi_endproc
    .size hls_call_from, . - hls_call_from

    .section .note.GNU-stack, "", @progbits
