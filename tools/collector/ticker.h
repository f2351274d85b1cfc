// SPDX-License-Identifier: LGPL-3.0-or-later
// A thread of the collector's own, which calls a function again and again.
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

struct ticker {
    void (*tick)(void);
    long nanoseconds; // Between two calls.
    bool slows_down;  // So that a long run leaves hardly more entries than a short one.
    pthread_t thread;
    sem_t stop;
};

// The thread runs on the caller's processors.
void start_ticker(struct ticker *ticker);
void stop_ticker(struct ticker *ticker);
