// SPDX-License-Identifier: LGPL-3.0-or-later
// See hls_divert_to_finish_call. The thread comes with the call's result in rax, its number in r11
// and its way back in rcx, and leaves with all other registers as they were.
#define RED_ZONE 128

    .macro save register
    push \register
    .cfi_adjust_cfa_offset 8
    .endm

    .macro restore register
    pop \register
    .cfi_adjust_cfa_offset -8
    .endm

    .text
    .globl hls_diversion
    .hidden hls_diversion
    .type hls_diversion, @function
hls_diversion:
    .cfi_startproc
    .cfi_signal_frame
    .cfi_def_cfa %rsp, 0
    .cfi_register %rip, %rcx
    lea -RED_ZONE(%rsp), %rsp
    .cfi_adjust_cfa_offset RED_ZONE
    save %rcx
    .cfi_rel_offset %rip, 0
    pushf
    .cfi_adjust_cfa_offset 8
    .irp register, %r9, %r8, %r10, %rdx, %rsi, %rdi
    save \register
    .endr
    mov %r11, %rdi
    mov %rax, %rsi
    mov %rsp, %rdx
    save %rbp
    .cfi_rel_offset %rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    and $-16, %rsp
    call finish_call
    mov %rbp, %rsp
    .cfi_def_cfa_register %rsp
    restore %rbp
    .cfi_restore %rbp
    .irp register, %rdi, %rsi, %rdx, %r10, %r8, %r9
    restore \register
    .endr
    popf
    .cfi_adjust_cfa_offset -8
    restore %rcx
    .cfi_register %rip, %rcx
    lea RED_ZONE(%rsp), %rsp
    .cfi_adjust_cfa_offset -RED_ZONE
    jmp *%rcx
    .cfi_endproc
    .size hls_diversion, . - hls_diversion

    .section .note.GNU-stack, "", @progbits
