// SPDX-License-Identifier: LGPL-3.0-or-later
// localtime and its kin: results in the rank's own buffers, and in the rank's own time zone.
#include "runtime/libc/state.h"

#include <string.h>
#include <time.h>
#include <wchar.h>

HLS_EXPORT char *OWN(tzname)[2] = {"GMT", "GMT"};
HLS_EXPORT long OWN(timezone);
HLS_EXPORT int OWN(daylight);
ALIAS(__tzname, tzname);
ALIAS(__timezone, timezone);
ALIAS(__daylight, daylight);

static struct tm broken_down;

static void enter_zone(void) {
    hls_lock_glibc();
    struct hls_zone zone = hls_set_process_zone(OWN(getenv)("TZ"));
    memcpy(tzname, zone.names, sizeof zone.names);
    timezone = zone.offset;
    daylight = zone.has_daylight;
}

HLS_EXPORT void OWN(tzset)(void) {
    enter_zone();
    hls_unlock_glibc();
}

#define IN_ZONE(Result, name, arguments, ...)  \
    HLS_EXPORT Result OWN(name)(__VA_ARGS__) { \
        enter_zone();                          \
        Result result = name arguments;        \
        hls_unlock_glibc();                    \
        return result;                         \
    }

IN_ZONE(struct tm *, localtime_r, (time, local), const time_t *time, struct tm *local)
IN_ZONE(time_t, mktime, (time), struct tm *time)
ALIAS(timelocal, mktime);
IN_ZONE(size_t, strftime, (text, size, format, time), char *text, size_t size, const char *format,
        const struct tm *time)
IN_ZONE(size_t, wcsftime, (text, size, format, time), wchar_t *text, size_t size,
        const wchar_t *format, const struct tm *time)
IN_ZONE(size_t, strftime_l, (text, size, format, time, locale), char *text, size_t size,
        const char *format, const struct tm *time, locale_t locale)
ALIAS(__strftime_l, strftime_l);
IN_ZONE(size_t, wcsftime_l, (text, size, format, time, locale), wchar_t *text, size_t size,
        const wchar_t *format, const struct tm *time, locale_t locale)
ALIAS(__wcsftime_l, wcsftime_l);

// Only a count of seconds depends on the zone, and parsers call this too often for a lock.
HLS_EXPORT char *OWN(strptime)(const char *text, const char *format, struct tm *time) {
    if (!strstr(format, "%s"))
        return strptime(text, format, time);
    enter_zone();
    char *rest = strptime(text, format, time);
    hls_unlock_glibc();
    return rest;
}

HLS_EXPORT struct tm *OWN(localtime)(const time_t *time) {
    return OWN(localtime_r)(time, &broken_down);
}

HLS_EXPORT struct tm *OWN(gmtime)(const time_t *time) {
    return gmtime_r(time, &broken_down);
}

HLS_EXPORT char *OWN(ctime_r)(const time_t *time, char *text) {
    struct tm local;
    return OWN(localtime_r)(time, &local) ? asctime_r(&local, text) : NULL;
}

HLS_EXPORT char *OWN(asctime)(const struct tm *time) {
    static char text[32];
    return asctime_r(time, text);
}

HLS_EXPORT char *OWN(ctime)(const time_t *time) {
    return OWN(asctime)(OWN(localtime)(time));
}
