// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/job/job.h"

#include <err.h>
#include <stdarg.h>

void hls_stop(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    verrx(status, format, arguments);
}
