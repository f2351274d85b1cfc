// SPDX-License-Identifier: LGPL-3.0-or-later
// The calling thread's mask. It blocks all signals while it holds a lock that a handler may take,
// and while it starts a thread of HLS's own, which inherits the mask.
#pragma once

#include <signal.h>
#include <stddef.h>

// Returns the mask that the thread had.
static inline sigset_t hls_block_signals(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    return before;
}

static inline void hls_restore_signals(const sigset_t *before) {
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

// `how` is SIG_BLOCK or SIG_UNBLOCK.
static inline void hls_mask_signal(int how, int number) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(how, &only, NULL);
}
