// SPDX-License-Identifier: LGPL-3.0-or-later
// The remaining functions that keep a position or a result between calls, by their re-entrant
// twins.
#include "runtime/libc/state.h"

#include <dlfcn.h>
#include <float.h>
#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>
#include <wchar.h>

HLS_EXPORT char *OWN(strtok)(char *text, const char *separators) {
    static char *position = "";
    return strtok_r(text, separators, &position);
}

#define NAME_TERMINAL(name)                                           \
    HLS_EXPORT char *OWN(name)(int descriptor) {                      \
        static char path[64];                                         \
        return name##_r(descriptor, path, sizeof path) ? NULL : path; \
    }

NAME_TERMINAL(ttyname)
NAME_TERMINAL(ptsname)

// Each keeps the part of a character that it has seen, unless it is given a place for that.
#define CONVERT_TEXT(name, keys, ...)                             \
    HLS_EXPORT size_t OWN(name)(__VA_ARGS__, mbstate_t * state) { \
        static mbstate_t own;                                     \
        return name(LIST keys, state ?: &own);                    \
    }

CONVERT_TEXT(mbrtowc, (to, from, size), wchar_t *to, const char *from, size_t size)
CONVERT_TEXT(mbrtoc16, (to, from, size), char16_t *to, const char *from, size_t size)
CONVERT_TEXT(mbrtoc32, (to, from, size), char32_t *to, const char *from, size_t size)
CONVERT_TEXT(c16rtomb, (to, from), char *to, char16_t from)
CONVERT_TEXT(mbrlen, (from, size), const char *from, size_t size)
ALIAS(__mbrlen, mbrlen);
CONVERT_TEXT(mbsnrtowcs, (to, from, size, room), wchar_t *to, const char **from, size_t size,
             size_t room)

HLS_EXPORT size_t OWN(__mbsnrtowcs_chk)(wchar_t *to, const char **from, size_t size, size_t room,
                                        mbstate_t *state, size_t most) {
    extern typeof(OWN(__mbsnrtowcs_chk)) __mbsnrtowcs_chk;
    return room <= most ? OWN(mbsnrtowcs)(to, from, size, room, state)
                        : __mbsnrtowcs_chk(to, from, size, room, state, most);
}

HLS_EXPORT int OWN(mbtowc)(wchar_t *to, const char *from, size_t size) {
    size_t length = from ? mbrtowc(to, from, size, &(mbstate_t){0}) : 0;
    return length > size ? -1 : (int)length;
}

HLS_EXPORT int OWN(mblen)(const char *from, size_t size) {
    return OWN(mbtowc)(NULL, from, size);
}

HLS_EXPORT char *OWN(l64a)(long value) {
    static char digits[8];
    hls_lock_glibc();
    snprintf(digits, sizeof digits, "%s", l64a(value));
    hls_unlock_glibc();
    return digits;
}

HLS_EXPORT char *OWN(tmpnam)(char *name) {
    static char own[L_tmpnam];
    // Through a pointer, since the linker warns of the name and the choice was the program's.
    char *(*make_name)(char *) = dlsym(RTLD_DEFAULT, "tmpnam_r");
    return make_name(name ?: own);
}

#define CONVERT(name, Real, most_digits)                                              \
    HLS_EXPORT char *OWN(name)(Real value, int digits, int *point, int *sign) {       \
        static char text[(most_digits) + 64];                                         \
        return name##_r(value, digits, point, sign, text, sizeof text) ? NULL : text; \
    }

CONVERT(ecvt, double, 0)
CONVERT(fcvt, double, DBL_MAX_10_EXP)
CONVERT(qecvt, long double, 0)
CONVERT(qfcvt, long double, LDBL_MAX_10_EXP)

static struct hsearch_data table;

HLS_EXPORT int OWN(hcreate)(size_t capacity) {
    return hcreate_r(capacity, &table);
}

HLS_EXPORT ENTRY *OWN(hsearch)(ENTRY item, ACTION action) {
    ENTRY *found;
    hsearch_r(item, action, &found, &table);
    return found;
}

HLS_EXPORT void OWN(hdestroy)(void) {
    hdestroy_r(&table);
}

HLS_EXPORT int OWN(signgam);
ALIAS(__signgam, signgam);

HLS_EXPORT double OWN(lgamma)(double x) {
    return lgamma_r(x, &signgam);
}
ALIAS(gamma, lgamma);
ALIAS(lgammaf64, lgamma);
ALIAS(lgammaf32x, lgamma);

HLS_EXPORT float OWN(lgammaf)(float x) {
    return lgammaf_r(x, &signgam);
}
ALIAS(gammaf, lgammaf);
ALIAS(lgammaf32, lgammaf);

HLS_EXPORT long double OWN(lgammal)(long double x) {
    return lgammal_r(x, &signgam);
}
ALIAS(gammal, lgammal);
ALIAS(lgammaf64x, lgammal);
