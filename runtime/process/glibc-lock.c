// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/process/process.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void hls_lock_glibc(void) {
    pthread_mutex_lock(&lock);
}

void hls_unlock_glibc(void) {
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void hold_across_fork(void) {
    pthread_atfork(hls_lock_glibc, hls_unlock_glibc, hls_unlock_glibc);
}
