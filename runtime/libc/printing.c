// SPDX-License-Identifier: LGPL-3.0-or-later
// The functions that use a standard stream without being told which.
#include "runtime/libc/state.h"

#include <stdarg.h>
#include <stdlib.h>

int __vfprintf_chk(FILE *stream, int flag, const char *format, va_list arguments);

// The header gives the plain name to one of these, and which depends on the release of glibc.
int gnu_vfscanf(FILE *stream, const char *format, va_list arguments) __asm__("vfscanf");
int c99_vfscanf(FILE *stream, const char *format, va_list arguments) __asm__("__isoc99_vfscanf");
// Only a program for glibc 2.38 or later comes here.
int c23_vfscanf(FILE *stream, const char *format, va_list arguments) __asm__("__isoc23_vfscanf")
    __attribute__((weak));

HLS_EXPORT int OWN(vprintf)(const char *format, va_list arguments) {
    return vfprintf(stdout, format, arguments);
}

HLS_EXPORT int OWN(__vprintf_chk)(int flag, const char *format, va_list arguments) {
    return __vfprintf_chk(stdout, flag, format, arguments);
}

HLS_EXPORT int OWN(vdprintf)(int descriptor, const char *format, va_list arguments) {
    char *text;
    int length = vasprintf(&text, format, arguments);
    if (length < 0)
        return -1;
    for (ssize_t done = 0, written; done < length; done += written)
        if ((written = OWN(write)(descriptor, text + done, length - done)) < 0)
            length = -1;
    free(text);
    return length;
}

HLS_EXPORT int OWN(__vdprintf_chk)(int descriptor, int flag, const char *format,
                                   va_list arguments) {
    (void)flag;
    return OWN(vdprintf)(descriptor, format, arguments);
}

#define SCANNING(prefix, scan)                                                  \
    HLS_EXPORT int OWN(prefix##vscanf)(const char *format, va_list arguments) { \
        return scan(stdin, format, arguments);                                  \
    }                                                                           \
    VARIADIC(prefix##scanf, scan(stdin, format, arguments), const char *format)

SCANNING(, gnu_vfscanf)
SCANNING(__isoc99_, c99_vfscanf)
SCANNING(__isoc23_, c23_vfscanf)

VARIADIC(printf, vfprintf(stdout, format, arguments), const char *format)
VARIADIC(__printf_chk, __vfprintf_chk(stdout, flag, format, arguments), int flag,
         const char *format)
VARIADIC(dprintf, OWN(vdprintf)(descriptor, format, arguments), int descriptor, const char *format)
VARIADIC(__dprintf_chk, OWN(__vdprintf_chk)(descriptor, flag, format, arguments), int descriptor,
         int flag, const char *format)

HLS_EXPORT int OWN(puts)(const char *text) {
    return fprintf(stdout, "%s\n", text);
}

HLS_EXPORT int OWN(putchar)(int character) {
    return putc(character, stdout);
}
ALIAS(putchar_unlocked, putchar);

HLS_EXPORT int OWN(getchar)(void) {
    return getc(stdin);
}
ALIAS(getchar_unlocked, getchar);
