// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/ticker.h"

#include "runtime/clock.h"
#include "runtime/job/job.h"
#include "runtime/signals.h"

#include <stdlib.h>
#include <string.h>

enum {
    TICKS_AT_ONE_RATE = 500
};

static void *tick_until_stopped(void *argument) {
    struct ticker *ticker = argument;
    for (long ticks = 1;; ticks++) {
        int64_t next = hls_nanoseconds(CLOCK_REALTIME) + ticker->nanoseconds;
        if (sem_timedwait(&ticker->stop, &HLS_TIMESPEC(next)) == 0)
            return NULL;
        ticker->tick();
        if (ticker->slows_down && ticks % TICKS_AT_ONE_RATE == 0)
            ticker->nanoseconds *= 2;
    }
}

void start_ticker(struct ticker *ticker) {
    sem_init(&ticker->stop, false, 0);
    sigset_t mask = hls_block_signals();
    int error = pthread_create(&ticker->thread, NULL, tick_until_stopped, ticker);
    if (error)
        hls_stop(EXIT_FAILURE, "cannot start hlsprof's thread: %s", strerror(error));
    hls_restore_signals(&mask);
}

void stop_ticker(struct ticker *ticker) {
    sem_post(&ticker->stop);
    pthread_join(ticker->thread, NULL);
}
