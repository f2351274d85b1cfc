# SPDX-License-Identifier: GPL-3.0-or-later
# What the plugin of ABI 1 made of table.c with -O1 -fPIC. Never regenerate it.
	.file	"table.c"
	.text
	.section	.rodata.str1.1,"aMS",@progbits,1
.LC0:
	.string	"table.c:7"
.LC1:
	.string	"table.c:9"
.LC2:
	.string	"table.c:11"
	.text
	.globl	update_table
	.type	update_table, @function
update_table:
	pushq	%r12
	pushq	%rbp
	pushq	%rbx
	movq	%rdi, %rbp
#APP
	mov (table.hls@GOTPCREL)(%rip),%rax
	lea -128(%rsp),%rsp
	call hls_get_addr
	.hidden hls_get_addr
#NO_APP
	movq	%rax, %rbx
	leaq	.LC0(%rip), %rdx
	movq	%rax, %rsi
	movl	$0, %edi
	call	hls_single@PLT
	testb	%al, %al
	je	.L2
	movq	0(%rbp), %rdi
	leaq	__ehdr_start(%rip), %rax
	cmpq	%rax, %rdi
	setb	%al
	leaq	_etext(%rip), %rdx
	cmpq	%rdx, %rdi
	setnb	%dl
	orb	%dl, %al
	je	.L3
	testq	%rdi, %rdi
	jne	.L6
.L3:
	call	*%rdi
	addl	%eax, (%rbx)
	call	hls_single_done@PLT
.L2:
#APP
	mov (runs.hls@GOTPCREL)(%rip),%rax
	lea -128(%rsp),%rsp
	call hls_get_addr
	.hidden hls_get_addr
#NO_APP
	movq	%rax, %rbp
	leaq	.LC1(%rip), %rdx
	movq	%rax, %rsi
	movl	$0, %edi
	call	hls_single_nowait@PLT
	testb	%al, %al
	jne	.L7
.L4:
#APP
	mov (last.hls@GOTPCREL)(%rip),%rax
	lea -128(%rsp),%rsp
	call hls_get_addr
	.hidden hls_get_addr
#NO_APP
	movq	%rax, %r12
	leaq	.LC2(%rip), %rsi
	movl	$1, %edi
	call	hls_barrier@PLT
	movq	(%r12), %rax
	movl	(%rax), %eax
	leal	(%rax,%rax,4), %edx
	imull	$100, (%rbx), %eax
	leal	(%rax,%rdx,2), %eax
	addl	0(%rbp), %eax
	popq	%rbx
	popq	%rbp
	popq	%r12
	ret
.L6:
	call	hls_own_function@PLT
	movq	%rax, %rdi
	jmp	.L3
.L7:
	addl	$1, 0(%rbp)
	call	hls_single_done@PLT
	jmp	.L4
	.size	update_table, .-update_table
	.type	_sub_I_00002_0, @function
_sub_I_00002_0:
	pushq	%rbx
#APP
	mov (last.hls@GOTPCREL)(%rip),%rax
	lea -128(%rsp),%rsp
	call hls_get_addr
	.hidden hls_get_addr
#NO_APP
	movq	%rax, %rbx
	movq	%rax, %rdi
	call	hls_initialize@PLT
	testb	%al, %al
	jne	.L11
.L8:
	popq	%rbx
	ret
.L11:
#APP
	mov (table.hls@GOTPCREL)(%rip),%rax
	lea -128(%rsp),%rsp
	call hls_get_addr
	.hidden hls_get_addr
#NO_APP
	addq	$12, %rax
	movq	%rax, (%rbx)
	movq	%rbx, %rdi
	call	hls_initialize_done@PLT
	jmp	.L8
	.size	_sub_I_00002_0, .-_sub_I_00002_0
	.section	.init_array.00002,"aw"
	.align 8
	.quad	_sub_I_00002_0
	.text
	.type	_sub_I_00001_1, @function
_sub_I_00001_1:
	subq	$8, %rsp
#APP
# 13 "table.c" 1
	mov (table.hls@GOTPCREL)(%rip),%rax
# 0 "" 2
#NO_APP
	movq	%rax, %rdi
	movl	$0, %esi
	call	hls_attach@PLT
#APP
# 13 "table.c" 1
	mov (runs.hls@GOTPCREL)(%rip),%rax
# 0 "" 2
#NO_APP
	movq	%rax, %rdi
	movl	$0, %esi
	call	hls_attach@PLT
#APP
# 13 "table.c" 1
	mov (last.hls@GOTPCREL)(%rip),%rax
# 0 "" 2
#NO_APP
	movq	%rax, %rdi
	movl	$0, %esi
	call	hls_attach@PLT
	addq	$8, %rsp
	ret
	.size	_sub_I_00001_1, .-_sub_I_00001_1
	.section	.init_array.00001,"aw"
	.align 8
	.quad	_sub_I_00001_1
	.globl	last.hls
	.section	.rodata.str1.1
.LC3:
	.string	"last"
	.section	.data.rel.local,"aw"
	.align 32
	.type	last.hls, @object
	.size	last.hls, 56
last.hls:
	.quad	0
	.quad	5743266888
	.quad	8
	.quad	64
	.quad	0
	.quad	.LC3
	.quad	0
	.globl	runs.hls
	.section	.rodata.str1.1
.LC4:
	.string	"runs"
	.section	.data.rel.local
	.align 32
	.type	runs.hls, @object
	.size	runs.hls, 56
runs.hls:
	.quad	0
	.quad	5743266888
	.quad	4
	.quad	64
	.quad	0
	.quad	.LC4
	.quad	0
	.globl	table.hls
	.section	.rodata.str1.1
.LC5:
	.string	"table"
	.section	.data.rel.local
	.align 32
	.type	table.hls, @object
	.size	table.hls, 56
table.hls:
	.quad	0
	.quad	5743266888
	.quad	16
	.quad	64
	.quad	0
	.quad	.LC5
	.quad	table.hls.image
	.section	.rodata
	.align 16
	.type	table.hls.image, @object
	.size	table.hls.image, 16
table.hls.image:
	.long	1
	.long	2
	.long	3
	.long	4
	.hidden	_etext
	.hidden	__ehdr_start
	.pushsection .tbss,"awT",@nobits
	.globl table
	.type table,@tls_object
table:
	.popsection
	.pushsection .tbss,"awT",@nobits
	.globl runs
	.type runs,@tls_object
runs:
	.popsection
	.pushsection .tbss,"awT",@nobits
	.globl last
	.type last,@tls_object
last:
	.popsection
	.section	.note.GNU-stack,"",@progbits
