// SPDX-License-Identifier: LGPL-3.0-or-later
// localtime and its kin: results in the rank's own buffers, and in the rank's own time zone.
#include "runtime/libc/state.h"

#include <string.h>
#include <time.h>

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

HLS_EXPORT struct tm *OWN(localtime_r)(const time_t *time, struct tm *result) {
    enter_zone();
    result = localtime_r(time, result);
    hls_unlock_glibc();
    return result;
}

HLS_EXPORT time_t OWN(mktime)(struct tm *time) {
    enter_zone();
    time_t result = mktime(time);
    hls_unlock_glibc();
    return result;
}
ALIAS(timelocal, mktime);

HLS_EXPORT size_t OWN(strftime)(char *text, size_t size, const char *format,
                                const struct tm *time) {
    enter_zone();
    size_t length = strftime(text, size, format, time);
    hls_unlock_glibc();
    return length;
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
