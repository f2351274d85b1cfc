// SPDX-License-Identifier: LGPL-3.0-or-later
// A call through a null or stray pointer faults where the unwinder has no tables. The return
// address is then on top of the stack, so for the backtrace the thread is put back at the call.
#include "runtime/loader/source.h"

#include <ucontext.h>

void hls_print_crash(const siginfo_t *details, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    greg_t code = registers[REG_RIP];
    greg_t stack = registers[REG_RSP];
    if (details->si_signo == SIGSEGV && details->si_code > 0 && (greg_t)details->si_addr == code) {
        registers[REG_RIP] = *(const greg_t *)stack - 1;
        registers[REG_RSP] = stack + (greg_t)sizeof code;
    }
    hls_print_backtrace();
    // A core file shows what really happened.
    registers[REG_RIP] = code;
    registers[REG_RSP] = stack;
}
