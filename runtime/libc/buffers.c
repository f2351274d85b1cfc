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
    ENTRY_BYTES = 64 << 10 // For the strings of one user, group or host.
};

HLS_EXPORT char *OWN(strtok)(char *text, const char *separators) {
    static char *position = "";
    return strtok_r(text, separators, &position);
}

#define LIST(...) __VA_ARGS__
#define LOOK_UP(name, Entry, parameters, keys, ...)                               \
    HLS_EXPORT struct Entry *OWN(name) parameters {                               \
        static struct Entry entry;                                                \
        static char *strings;                                                     \
        strings = strings ?: hls_resize(NULL, ENTRY_BYTES, 1);                    \
        struct Entry *found = NULL;                                               \
        name##_r(LIST keys, &entry, strings, ENTRY_BYTES, &found, ##__VA_ARGS__); \
        return found;                                                             \
    }

LOOK_UP(getpwuid, passwd, (uid_t user), (user))
LOOK_UP(getpwnam, passwd, (const char *name), (name))
LOOK_UP(getgrgid, group, (gid_t group), (group))
LOOK_UP(getgrnam, group, (const char *name), (name))
LOOK_UP(getprotobyname, protoent, (const char *name), (name))
LOOK_UP(getprotobynumber, protoent, (int number), (number))
LOOK_UP(getservbyname, servent, (const char *name, const char *protocol), (name, protocol))
LOOK_UP(getservbyport, servent, (int port, const char *protocol), (port, protocol))
LOOK_UP(gethostbyname, hostent, (const char *name), (name), &h_errno)
LOOK_UP(gethostbyname2, hostent, (const char *name, int family), (name, family), &h_errno)
LOOK_UP(gethostbyaddr, hostent, (const void *address, socklen_t size, int family),
        (address, size, family), &h_errno)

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

HLS_EXPORT float OWN(lgammaf)(float x) {
    return lgammaf_r(x, &signgam);
}

HLS_EXPORT long double OWN(lgammal)(long double x) {
    return lgammal_r(x, &signgam);
}
