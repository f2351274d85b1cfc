// SPDX-License-Identifier: LGPL-3.0-or-later
// The remaining functions that keep a position or a result between calls, by their re-entrant
// twins.
#include "runtime/libc/state.h"

#include <dlfcn.h>
#include <float.h>
#include <grp.h>
#include <math.h>
#include <netdb.h>
#include <pwd.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    RECORD_BYTES = 64 << 10 // For the strings of one user, group or host.
};

HLS_EXPORT char *OWN(strtok)(char *text, const char *separators) {
    static char *position = "";
    return strtok_r(text, separators, &position);
}

#define LOOK_UP(name, Record, Key, ...)                                       \
    HLS_EXPORT struct Record *OWN(name)(Key key) {                            \
        static struct Record record;                                          \
        static char *strings;                                                 \
        strings = strings ?: hls_resize(NULL, RECORD_BYTES, 1);               \
        struct Record *found = NULL;                                          \
        name##_r(key, &record, strings, RECORD_BYTES, &found, ##__VA_ARGS__); \
        return found;                                                         \
    }

LOOK_UP(getpwuid, passwd, uid_t)
LOOK_UP(getpwnam, passwd, const char *)
LOOK_UP(getgrgid, group, gid_t)
LOOK_UP(getgrnam, group, const char *)
LOOK_UP(gethostbyname, hostent, const char *, &h_errno)

HLS_EXPORT char *OWN(tmpnam)(char *name) {
    static char own[L_tmpnam];
    // Through a pointer, since the linker warns of the name and the choice was the program's.
    char *(*make_name)(char *) = dlsym(RTLD_DEFAULT, "tmpnam_r");
    return make_name(name ?: own);
}

#define CONVERT(name)                                                                 \
    HLS_EXPORT char *OWN(name)(double value, int digits, int *point, int *sign) {     \
        static char text[DBL_MAX_10_EXP + 32];                                        \
        return name##_r(value, digits, point, sign, text, sizeof text) ? NULL : text; \
    }

CONVERT(ecvt)
CONVERT(fcvt)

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

HLS_EXPORT float OWN(lgammaf)(float x) {
    return lgammaf_r(x, &signgam);
}

HLS_EXPORT long double OWN(lgammal)(long double x) {
    return lgammal_r(x, &signgam);
}
