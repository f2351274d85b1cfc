// SPDX-License-Identifier: LGPL-3.0-or-later
// CPU time, which the kernel counts for the whole process or for one thread.
#include "runtime/check/input.h"
#include "runtime/clock.h"
#include "runtime/libc/state.h"

#include <sys/param.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <unistd.h>

static const int64_t million = 1000000;

static int64_t cpu_nanoseconds(void) {
    return rank.is_forked ? hls_nanoseconds(CLOCK_PROCESS_CPUTIME_ID)
                          : hls_cpu_nanoseconds(rank.index);
}

HLS_EXPORT clock_t OWN(clock)(void) {
    return cpu_nanoseconds() / (HLS_SECOND / CLOCKS_PER_SEC);
}

HLS_EXPORT int OWN(clock_gettime)(clockid_t clock, struct timespec *time) {
    if (clock != CLOCK_PROCESS_CPUTIME_ID)
        return clock_gettime(clock, time);
    int64_t nanoseconds = cpu_nanoseconds();
    *time = HLS_TIMESPEC(nanoseconds);
    return 0;
}

static int64_t microseconds_in(struct timeval time) {
    return time.tv_sec * million + time.tv_usec;
}

// Only the calling thread's time can be split, so that of the rank's others is all user time.
HLS_EXPORT int OWN(getrusage)(int who, struct rusage *usage) {
    FILLS(usage, sizeof *usage);
    if (who != RUSAGE_SELF || rank.is_forked)
        return getrusage(who, usage);
    if (getrusage(RUSAGE_THREAD, usage) != 0)
        return -1;
    int64_t user = cpu_nanoseconds() / (HLS_SECOND / million) - microseconds_in(usage->ru_stime);
    user = MAX(user, microseconds_in(usage->ru_utime));
    usage->ru_utime = (struct timeval){user / million, user % million};
    return 0;
}

HLS_EXPORT clock_t OWN(times)(struct tms *ticks) {
    clock_t elapsed = times(ticks);
    struct rusage usage;
    if (ticks && OWN(getrusage)(RUSAGE_SELF, &usage) == 0) {
        ticks->tms_utime = microseconds_in(usage.ru_utime) * sysconf(_SC_CLK_TCK) / million;
        ticks->tms_stime = microseconds_in(usage.ru_stime) * sysconf(_SC_CLK_TCK) / million;
    }
    return elapsed;
}
