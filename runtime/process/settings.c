// SPDX-License-Identifier: LGPL-3.0-or-later
// The state of the real process, which the per-rank C library cannot name: there, `environ` and
// `timezone` are the rank's own.
#include "runtime/process/process.h"

#include "runtime/job/memory.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static char **job_environment;

// The job's vector is copied, since glibc may reuse one that setenv has made.
void hls_set_process_environment(char **environment) {
    if (environ != job_environment && environ != environment) {
        size_t count = 0;
        while (environ && environ[count])
            count++;
        job_environment = hls_allocate(count + 1, sizeof *environ);
        for (size_t i = 0; i < count; i++)
            job_environment[i] = environ[i];
    }
    environ = environment;
}

char **hls_restore_process_environment(void) {
    char **left = environ;
    environ = job_environment;
    return left;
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
