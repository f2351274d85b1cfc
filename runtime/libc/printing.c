// SPDX-License-Identifier: LGPL-3.0-or-later
// The functions that use a standard stream without being told which.
#include "runtime/libc/state.h"

#include <stdarg.h>
#include <stdlib.h>

int __vfprintf_chk(FILE *stream, int flag, const char *format, va_list arguments);

// Under its plain name, the header gives us the C99 variant.
int old_vfscanf(FILE *stream, const char *format, va_list arguments) __asm__("vfscanf");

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

HLS_EXPORT int OWN(vscanf)(const char *format, va_list arguments) {
    return old_vfscanf(stdin, format, arguments);
}

HLS_EXPORT int OWN(__isoc99_vscanf)(const char *format, va_list arguments) {
    return vfscanf(stdin, format, arguments);
}

VARIADIC(printf, vfprintf(stdout, format, arguments), const char *format)
VARIADIC(__printf_chk, __vfprintf_chk(stdout, flag, format, arguments), int flag,
         const char *format)
VARIADIC(dprintf, OWN(vdprintf)(descriptor, format, arguments), int descriptor, const char *format)
VARIADIC(__dprintf_chk, ((void)flag, OWN(vdprintf)(descriptor, format, arguments)), int descriptor,
         int flag, const char *format)
VARIADIC(scanf, old_vfscanf(stdin, format, arguments), const char *format)
VARIADIC(__isoc99_scanf, vfscanf(stdin, format, arguments), const char *format)
ALIAS(__isoc23_scanf, __isoc99_scanf);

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
