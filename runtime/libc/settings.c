// SPDX-License-Identifier: LGPL-3.0-or-later
// The functions in which glibc itself reads the environment. It is lent the rank's for the call.
#include "runtime/libc/state.h"

#include <glob.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wordexp.h>

// wordexp can add to it, as in ${NAME:=value}.
static void take_back(const bool *is_lent) {
    (void)is_lent;
    int saved_errno = errno;
    char **left = hls_restore_process_environment();
    for (char **entry = left != environ ? left : NULL; entry && *entry; entry++)
        OWN(putenv)(*entry);
    hls_unlock_glibc();
    errno = saved_errno;
}

static bool lend(void) {
    hls_lock_glibc();
    hls_set_process_environment(environ);
    return true;
}

// To the end of the block.
#define LEND_ENVIRONMENT __attribute__((cleanup(take_back), unused)) const bool is_lent = lend()

HLS_EXPORT int OWN(wordexp)(const char *words, wordexp_t *result, int flags) {
    if (strstr(words, "$$") && !is_alone())
        hls_refuse_call("wordexp with $$");
    LEND_ENVIRONMENT;
    return wordexp(words, result, flags);
}

HLS_EXPORT int OWN(glob)(const char *pattern, int flags, int (*on_error)(const char *, int),
                         glob_t *result) {
    if (!(flags & (GLOB_TILDE | GLOB_TILDE_CHECK)) || !strchr(pattern, '~'))
        return glob(pattern, flags, on_error, result);
    LEND_ENVIRONMENT;
    return glob(pattern, flags, on_error, result);
}
ALIAS(glob64, glob);

HLS_EXPORT char *OWN(tempnam)(const char *folder, const char *prefix) {
    // Through a pointer, since the linker warns of the name and the choice was the program's.
    char *(*make_name)(const char *, const char *) = dlsym(RTLD_DEFAULT, "tempnam");
    LEND_ENVIRONMENT;
    return make_name(folder, prefix);
}

HLS_EXPORT char *OWN(get_current_dir_name)(void) {
    LEND_ENVIRONMENT;
    return get_current_dir_name();
}

HLS_EXPORT locale_t OWN(newlocale)(int categories, const char *name, locale_t base) {
    if (!name || *name)
        return newlocale(categories, name, base);
    LEND_ENVIRONMENT;
    return newlocale(categories, name, base);
}
ALIAS(__newlocale, newlocale);
