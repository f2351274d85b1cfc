// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/helper/interrupted.h"

#include "runtime/share/kernel.h"
#include "runtime/share/program/finish.h"
#include "runtime/share/program/process.h"

#include <errno.h>
#include <sys/param.h>
#include <sys/ptrace.h>

enum {
    RESTART_UNLESS_HANDLED = 514 // The kernel's ERESTARTNOHAND.
};

// A restart would begin the time limit anew, again and again. So the deadline is kept in the half
// of the argument that the kernel ignores. Only the C library is known not to use it afterwards.
static void shorten_timeout(hls_registers *registers) {
    uintptr_t address = HLS_CALL_ADDRESS(registers);
    int32_t timeout = (int32_t)HLS_FOURTH_ARGUMENT(registers);
    if (timeout <= 0 || address < this_process.libc_start || address >= this_process.libc_end)
        return;
    uint32_t now = (uint32_t)(read_clock(CLOCK_MONOTONIC) / HLS_MILLISECOND);
    uint32_t kept = HLS_FOURTH_ARGUMENT(registers) >> 32;
    int32_t left = (int32_t)(kept - now);
    bool is_kept = kept != 0 && left <= timeout && left > -timeout - 60000L;
    uint32_t deadline = is_kept ? kept : now + timeout;
    HLS_FOURTH_ARGUMENT(registers) =
        (uint64_t)deadline << 32 | (uint32_t)(is_kept ? MAX(left, 1) : timeout);
}

void mend_interrupted_call(int thread) {
    hls_registers registers = {0};
    if (kernel(SYS_ptrace, PTRACE_GETREGS, thread, NULL, &registers) != 0)
        return;
    long number = (long)HLS_CALL_NUMBER(&registers);
    long result = (long)HLS_CALL_RESULT(&registers);
    const char *address = (const char *)HLS_CALL_ADDRESS(&registers);
    if (number >= 0 && result == -EINTR && number != SYS_close) {
        HLS_CALL_RESULT(&registers) = -RESTART_UNLESS_HANDLED;
        if (number == SYS_epoll_wait || number == SYS_epoll_pwait)
            shorten_timeout(&registers);
    } else if (result > 0 && can_end_early(number) && !is_in_finish_call(address)) {
        hls_divert_to_finish_call(&registers);
    } else {
        return;
    }
    kernel(SYS_ptrace, PTRACE_SETREGS, thread, NULL, &registers);
}
