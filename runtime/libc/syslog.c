// SPDX-License-Identifier: LGPL-3.0-or-later
// glibc keeps one socket for the system's log, so here it lasts for only one message.
#include "runtime/libc/state.h"

#include <stdarg.h>
#include <syslog.h>

static const char *identity;
static int options;
static int facility = LOG_USER;
static int priorities = LOG_UPTO(LOG_DEBUG);

HLS_EXPORT void OWN(openlog)(const char *given_identity, int given_options, int given_facility) {
    identity = given_identity ?: identity;
    options = given_options;
    facility = given_facility ?: facility;
}

HLS_EXPORT void OWN(closelog)(void) {
    identity = NULL;
}

HLS_EXPORT int OWN(setlogmask)(int given) {
    int previous = priorities;
    priorities = given ?: priorities;
    return previous;
}

HLS_EXPORT int OWN(vsyslog)(int priority, const char *format, va_list arguments) {
    if (!(priorities & LOG_MASK(LOG_PRI(priority))))
        return 0;
    hls_lock_glibc();
    openlog(identity, options & ~LOG_NDELAY, facility);
    vsyslog(priority, format, arguments);
    closelog();
    hls_unlock_glibc();
    return 0;
}

HLS_EXPORT int OWN(__vsyslog_chk)(int priority, int flag, const char *format, va_list arguments) {
    (void)flag;
    return OWN(vsyslog)(priority, format, arguments);
}

VARIADIC(syslog, OWN(vsyslog)(priority, format, arguments), int priority, const char *format)
VARIADIC(__syslog_chk, OWN(__vsyslog_chk)(priority, flag, format, arguments), int priority,
         int flag, const char *format)
