// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/job/job.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

void hls_stop(int status, const char *format, ...) {
    static atomic_flag stopping = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&stopping))
        pause();
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "hlsrun: %s\n", message);
    _exit(status);
}
