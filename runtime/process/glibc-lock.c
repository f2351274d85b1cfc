// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/process/process.h"

#include <pthread.h>

// Recursive, since an older wordexp forks.
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void hls_lock_glibc(void) {
    pthread_mutex_lock(&lock);
}

void hls_unlock_glibc(void) {
    pthread_mutex_unlock(&lock);
}

static void unlock_in_child(void) {
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

__attribute__((constructor)) static void hold_across_fork(void) {
    pthread_atfork(hls_lock_glibc, hls_unlock_glibc, unlock_in_child);
}
