// SPDX-License-Identifier: LGPL-3.0-or-later
// The kernel kills the job if a thread faults while it blocks SIGSEGV, but faults are how writes to
// HLS data are checked, and the threads of a rank that has ended are stopped. So no rank can block
// it.
#include "runtime/check/check.h"
#include "runtime/libc/state.h"

static const sigset_t *spare_faults(int how, const sigset_t *mask, sigset_t *copy) {
    return rank.is_forked ? mask : hls_spare_faults(how, mask, copy);
}

HLS_EXPORT int OWN(pthread_sigmask)(int how, const sigset_t *mask, sigset_t *previous) {
    return pthread_sigmask(how, spare_faults(how, mask, &(sigset_t){0}), previous);
}

HLS_EXPORT int OWN(sigprocmask)(int how, const sigset_t *mask, sigset_t *previous) {
    return sigprocmask(how, spare_faults(how, mask, &(sigset_t){0}), previous);
}
