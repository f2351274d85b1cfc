// SPDX-License-Identifier: LGPL-3.0-or-later
// perror, err, warn and error: glibc's write to its own stderr, and some exit the whole process.
#include "runtime/libc/state.h"

#include <stdarg.h>
#include <string.h>

enum {
    NO_ERROR = -1
};

HLS_EXPORT unsigned OWN(error_message_count);
extern unsigned error_message_count;

static void complain(const char *program, int error, const char *format, va_list arguments) {
    flockfile(stderr);
    fprintf(stderr, "%s: ", program);
    if (format)
        vfprintf(stderr, format, arguments);
    if (error != NO_ERROR)
        fprintf(stderr, "%s%s", format ? ": " : "", strerror(error));
    fputc('\n', stderr);
    funlockfile(stderr);
}

HLS_EXPORT void OWN(perror)(const char *text) {
    fprintf(stderr, "%s%s%m\n", text ?: "", text && *text ? ": " : "");
}

HLS_EXPORT int OWN(vwarn)(const char *format, va_list arguments) {
    complain(program_invocation_short_name, errno, format, arguments);
    return 0;
}

HLS_EXPORT int OWN(vwarnx)(const char *format, va_list arguments) {
    complain(program_invocation_short_name, NO_ERROR, format, arguments);
    return 0;
}

HLS_EXPORT int OWN(verr)(int status, const char *format, va_list arguments) {
    OWN(vwarn)(format, arguments);
    OWN(exit)(status);
}

HLS_EXPORT int OWN(verrx)(int status, const char *format, va_list arguments) {
    OWN(vwarnx)(format, arguments);
    OWN(exit)(status);
}

static int report(int status, int error, const char *file, unsigned line, const char *format,
                  va_list arguments) {
    char origin[1024];
    snprintf(origin, sizeof origin, file ? "%s:%s:%u" : "%s", program_invocation_name, file, line);
    fflush(stdout);
    complain(origin, error ?: NO_ERROR, format, arguments);
    error_message_count++;
    if (status)
        OWN(exit)(status);
    return 0;
}

VARIADIC(warn, OWN(vwarn)(format, arguments), const char *format)
VARIADIC(warnx, OWN(vwarnx)(format, arguments), const char *format)
VARIADIC(err, OWN(verr)(status, format, arguments), int status, const char *format)
VARIADIC(errx, OWN(verrx)(status, format, arguments), int status, const char *format)
VARIADIC(error, report(status, error, NULL, 0, format, arguments), int status, int error,
         const char *format)
VARIADIC(error_at_line, report(status, error, file, line, format, arguments), int status, int error,
         const char *file, unsigned line, const char *format)
