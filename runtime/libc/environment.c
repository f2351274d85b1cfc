// SPDX-License-Identifier: LGPL-3.0-or-later
// The rank's environment. The program may point `environ` anywhere, so a vector is changed in
// place only where glibc would do so. Strings are never freed: getenv's results stay valid.
#include "runtime/libc/state.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

HLS_EXPORT char **OWN(__environ);
ALIAS(environ, __environ);
ALIAS(_environ, __environ);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char **grown; // The vector that this file allocated last.

static char **find(const char *name, size_t length) {
    for (char **entry = __environ; entry && *entry; entry++)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            return entry;
    return NULL;
}

static void append(char *assignment) {
    size_t count = 0;
    while (__environ && __environ[count])
        count++;
    bool is_ours = __environ == grown;
    grown = hls_resize(grown, count + 2, sizeof *grown);
    if (!is_ours && count > 0)
        memcpy(grown, __environ, count * sizeof *grown);
    grown[count] = assignment;
    grown[count + 1] = NULL;
    __environ = grown;
}

static void assign(char *assignment) {
    pthread_mutex_lock(&lock);
    char **entry = find(assignment, strcspn(assignment, "="));
    if (entry)
        *entry = assignment;
    else
        append(assignment);
    pthread_mutex_unlock(&lock);
}

static bool is_name(const char *name) {
    return name && *name && !strchr(name, '=');
}

HLS_EXPORT char *OWN(getenv)(const char *name) {
    size_t length = strlen(name);
    char **entry = length > 0 ? find(name, length) : NULL;
    return entry ? *entry + length + 1 : NULL;
}

HLS_EXPORT char *OWN(secure_getenv)(const char *name) {
    return getauxval(AT_SECURE) ? NULL : OWN(getenv)(name);
}

HLS_EXPORT int OWN(setenv)(const char *name, const char *value, int replace) {
    if (!is_name(name))
        return fail_with(EINVAL);
    const char *present = OWN(getenv)(name);
    if (!present || (replace && strcmp(present, value) != 0))
        assign(hls_format("%s=%s", name, value));
    return 0;
}

HLS_EXPORT int OWN(unsetenv)(const char *name) {
    if (!is_name(name))
        return fail_with(EINVAL);
    pthread_mutex_lock(&lock);
    for (char **entry; (entry = find(name, strlen(name)));)
        for (; *entry; entry++)
            entry[0] = entry[1];
    pthread_mutex_unlock(&lock);
    return 0;
}

HLS_EXPORT int OWN(putenv)(char *assignment) {
    if (!strchr(assignment, '='))
        return OWN(unsetenv)(assignment);
    assign(assignment);
    return 0;
}

HLS_EXPORT int OWN(clearenv)(void) {
    __environ = NULL;
    return 0;
}
