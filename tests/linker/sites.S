// SPDX-License-Identifier: GPL-3.0-or-later
// Sites written by hand, so that the stub and hls-relax are tested apart from the plugin. Each
// function returns the slot of `variable.hls`, which sites-main.c checks.
.macro function name
    .section .text.\name, "ax", @progbits
    .globl \name
    .type \name, @function
\name:
.endm

.macro call_stub
    lea -128(%rsp), %rsp
    call hls_get_addr
.endm

function direct
    lea .Lvariable(%rip), %rax
    call_stub
    ret

function through_got
    mov variable.hls@GOTPCREL(%rip), %rax
    call_stub
    ret

// Returns 0 if the site changed a scratch register, the carry flag or either end of the red zone.
function undisturbed
    .irp place, %rcx, %rdx, %rsi, %rdi, %r8, %r9, %r10, %r11, -8(%rsp), -128(%rsp)
    movq $77, \place
    .endr
    stc
    lea .Lvariable(%rip), %rax
    call_stub
    jnc 1f
    .irp place, %rcx, %rdx, %rsi, %rdi, %r8, %r9, %r10, %r11, -8(%rsp), -128(%rsp)
    cmpq $77, \place
    jne 1f
    .endr
    ret
1:  xor %eax, %eax
    ret

// Not a site: it has the same opcodes, but its callee only starts like the stub.
function lookalike
    lea .Lvariable(%rip), %rax
    lea -128(%rsp), %rsp
    call 1f
    ret
1:  mov (%rax), %rax
    ret $128

// A fourth site, which --gc-sections removes from a program.
function unused
    lea .Lvariable(%rip), %rax
    call_stub
    ret

    .data
    .globl variable.hls
    .type variable.hls, @object
    .size variable.hls, 8
variable.hls:
.Lvariable:
    .quad 42

    .section .note.GNU-stack, "", @progbits
