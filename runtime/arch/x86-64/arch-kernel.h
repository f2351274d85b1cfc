// SPDX-License-Identifier: LGPL-3.0-or-later
// System calls without the C library, and the registers of a thread that ptrace stopped in one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/user.h>

// The oldest version of the C library's symbols.
#define HLS_GLIBC_BASE "GLIBC_2.2.5"

// Returns the kernel's own result, which is -errno for a failure.
static inline long hls_system_call(long number, const long arguments[6]) {
    register long fourth __asm__("r10") = arguments[3];
    register long fifth __asm__("r8") = arguments[4];
    register long sixth __asm__("r9") = arguments[5];
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(fourth),
                       "r"(fifth), "r"(sixth)
                     : "rcx", "r11", "memory");
    return number;
}

// Whether the code makes such a call by an instruction of its own, with a constant for its number.
bool hls_has_system_call(const void *code, size_t size, bool is_sought(long number));

// What rt_sigaction takes. The kernel wants a restorer even for a handler that never returns.
struct hls_kernel_sigaction {
    void (*handler)(int);
    unsigned long flags;
    void (*restorer)(int);
    unsigned long mask;
};
#define HLS_KERNEL_SIGACTION(handler, flags) \
    ((struct hls_kernel_sigaction){handler, (flags) | 0x04000000, handler, 0})

typedef struct user_regs_struct hls_registers;

// The number is negative if the thread was in no system call.
#define HLS_CALL_NUMBER(registers) ((registers)->orig_rax)
#define HLS_CALL_RESULT(registers) ((registers)->rax)
#define HLS_CALL_ADDRESS(registers) ((registers)->rip)
#define HLS_FOURTH_ARGUMENT(registers) ((registers)->r10)

// Makes the thread call `long finish_call(long number, long result, const long arguments[6])` as it
// leaves the kernel, and take what that returns for the result. The function must keep to the
// general registers.
static inline void hls_divert_to_finish_call(hls_registers *registers) {
    extern const char hls_diversion[];
    // The instruction `syscall` destroys these two anyway.
    registers->rcx = registers->rip;
    registers->r11 = registers->orig_rax;
    registers->rip = (unsigned long)hls_diversion;
    registers->orig_rax = -1;
}
