// SPDX-License-Identifier: LGPL-3.0-or-later
// The rank's standard streams cannot become wide, so wide text is converted for them.
#include "runtime/libc/state.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <wchar.h>

static bool needs_conversion(FILE *stream) {
    return (stream == stdin || stream == stdout || stream == stderr) && fwide(stream, 0) < 0;
}

HLS_EXPORT int OWN(vfwprintf)(FILE *stream, const wchar_t *format, va_list arguments) {
    if (!needs_conversion(stream))
        return vfwprintf(stream, format, arguments);
    wchar_t *text;
    size_t length;
    FILE *memory = open_wmemstream(&text, &length);
    if (!memory)
        return -1;
    int result = vfwprintf(memory, format, arguments);
    fclose(memory);
    if (fprintf(stream, "%ls", text) < 0)
        result = -1;
    free(text);
    return result;
}

HLS_EXPORT int OWN(vwprintf)(const wchar_t *format, va_list arguments) {
    return OWN(vfwprintf)(stdout, format, arguments);
}

HLS_EXPORT int OWN(__vfwprintf_chk)(FILE *stream, int flag, const wchar_t *format,
                                    va_list arguments) {
    (void)flag;
    return OWN(vfwprintf)(stream, format, arguments);
}

HLS_EXPORT int OWN(__vwprintf_chk)(int flag, const wchar_t *format, va_list arguments) {
    return OWN(__vfwprintf_chk)(stdout, flag, format, arguments);
}

VARIADIC(wprintf, OWN(vfwprintf)(stdout, format, arguments), const wchar_t *format)
VARIADIC(fwprintf, OWN(vfwprintf)(stream, format, arguments), FILE *stream, const wchar_t *format)
VARIADIC(__wprintf_chk, OWN(__vwprintf_chk)(flag, format, arguments), int flag,
         const wchar_t *format)
VARIADIC(__fwprintf_chk, OWN(__vfwprintf_chk)(stream, flag, format, arguments), FILE *stream,
         int flag, const wchar_t *format)

// The names are bound as in printing.c.
#define SCANNING(prefix)                                                                        \
    typeof(vfwscanf) real_##prefix##vfwscanf __asm__(#prefix "vfwscanf") __attribute__((weak)); \
    HLS_EXPORT int OWN(prefix##vfwscanf)(FILE * stream, const wchar_t *format,                  \
                                         va_list arguments) {                                   \
        if (needs_conversion(stream))                                                           \
            hls_refuse_call("fwscanf on stdin");                                                \
        return real_##prefix##vfwscanf(stream, format, arguments);                              \
    }                                                                                           \
    VARIADIC(prefix##fwscanf, OWN(prefix##vfwscanf)(stream, format, arguments), FILE *stream,   \
             const wchar_t *format)

SCANNING()
SCANNING(__isoc99_)
SCANNING(__isoc23_)

HLS_EXPORT int OWN(fputws)(const wchar_t *text, FILE *stream) {
    return needs_conversion(stream) ? fprintf(stream, "%ls", text) : fputws(text, stream);
}
ALIAS(fputws_unlocked, fputws);

HLS_EXPORT wint_t OWN(fputwc)(wchar_t character, FILE *stream) {
    if (!needs_conversion(stream))
        return fputwc(character, stream);
    return fprintf(stream, "%lc", (wint_t)character) < 0 ? WEOF : (wint_t)character;
}
ALIAS(putwc, fputwc);
ALIAS(putwc_unlocked, fputwc);
ALIAS(fputwc_unlocked, fputwc);

HLS_EXPORT wint_t OWN(putwchar)(wchar_t character) {
    return OWN(fputwc)(character, stdout);
}
ALIAS(putwchar_unlocked, putwchar);

HLS_EXPORT wint_t OWN(fgetwc)(FILE *stream) {
    if (!needs_conversion(stream))
        return fgetwc(stream);
    mbstate_t state = {0};
    for (int byte; (byte = getc(stream)) != EOF;) {
        wchar_t character;
        size_t length = mbrtowc(&character, &(char){(char)byte}, 1, &state);
        if (length != (size_t)-2)
            return length == (size_t)-1 ? WEOF : (wint_t)character;
    }
    return WEOF;
}
ALIAS(getwc, fgetwc);
ALIAS(getwc_unlocked, fgetwc);
ALIAS(fgetwc_unlocked, fgetwc);

HLS_EXPORT wint_t OWN(getwchar)(void) {
    return OWN(fgetwc)(stdin);
}
ALIAS(getwchar_unlocked, getwchar);

HLS_EXPORT wint_t OWN(ungetwc)(wint_t character, FILE *stream) {
    if (!needs_conversion(stream) || character == WEOF)
        return ungetwc(character, stream);
    char bytes[MB_LEN_MAX];
    size_t length = wcrtomb(bytes, (wchar_t)character, &(mbstate_t){0});
    for (size_t i = length; length != (size_t)-1 && i > 0; i--)
        ungetc((unsigned char)bytes[i - 1], stream);
    return length == (size_t)-1 ? WEOF : character;
}

HLS_EXPORT wchar_t *OWN(fgetws)(wchar_t *text, int size, FILE *stream) {
    if (!needs_conversion(stream))
        return fgetws(text, size, stream);
    int length = 0;
    for (wint_t last = 0;
         length + 1 < size && last != L'\n' && (last = OWN(fgetwc)(stream)) != WEOF;)
        text[length++] = (wchar_t)last;
    if (length > 0)
        text[length] = L'\0';
    return length > 0 ? text : NULL;
}
ALIAS(fgetws_unlocked, fgetws);

HLS_EXPORT wchar_t *OWN(__fgetws_chk)(wchar_t *text, size_t room, int size, FILE *stream) {
    extern typeof(OWN(__fgetws_chk)) __fgetws_chk;
    return size <= 0 || (size_t)size <= room ? OWN(fgetws)(text, size, stream)
                                             : __fgetws_chk(text, room, size, stream);
}
ALIAS(__fgetws_unlocked_chk, __fgetws_chk);
