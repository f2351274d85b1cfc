// SPDX-License-Identifier: LGPL-3.0-or-later
// The state of the real process, which the per-rank C library cannot name: there, `environ` and
// `timezone` are the rank's own.
#include "runtime/process/process.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void hls_set_process_environment(char **environment) {
    environ = environment;
}

struct hls_zone hls_set_process_zone(const char *zone) {
    static bool known;
    const char *present = getenv("TZ");
    if (!known || (zone && present ? strcmp(zone, present) != 0 : zone != present)) {
        if (zone)
            setenv("TZ", zone, true);
        else
            unsetenv("TZ");
        tzset();
        known = true;
    }
    return (struct hls_zone){{tzname[0], tzname[1]}, timezone, daylight};
}
