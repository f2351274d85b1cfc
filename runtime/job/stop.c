// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/job/job.h"

#include "runtime/job/common.h"
#include "runtime/signals.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const char *hls_speaker = "hlsrun";
void (*hls_finish_output)(void);
HLS_COMMON void (*hls_last_words)(void);
void (*hls_end_job)(int status);

// A crash may have left malloc unusable, so this does without.
static void announce(const char *format, va_list arguments) {
    static _Atomic pthread_t stopper;
    pthread_t earlier = 0;
    if (!atomic_compare_exchange_strong(&stopper, &earlier, pthread_self())) {
        // A signal handler must not wait for the thread that it has interrupted.
        while (!pthread_equal(earlier, pthread_self()))
            pause();
        return;
    }
    // The last output may find no reader, which must not hide the reason for stopping.
    hls_mask_signal(SIG_BLOCK, SIGPIPE);
    // Another process is saying why, and must not be killed before it has.
    HLS_COMMON static atomic_flag is_announced = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&is_announced)) {
        sleep(1);
        return;
    }
    if (hls_finish_output)
        hls_finish_output();
    if (hls_last_words)
        hls_last_words();
    char line[1024];
    size_t length = snprintf(line, sizeof line, "%.64s: ", hls_speaker);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    length = strlen(line);
    line[length] = '\n';
    (void)!write(STDERR_FILENO, line, length + 1);
}

void hls_announce_stop(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    announce(format, arguments);
    va_end(arguments);
}

void hls_stop(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    announce(format, arguments);
    va_end(arguments);
    if (hls_end_job)
        hls_end_job(status);
    _exit(status);
}
