// SPDX-License-Identifier: LGPL-3.0-or-later
// The kernel's software events, such as perf::PAGE-FAULTS. PAPI could count them for one thread,
// but it lets threads inherit an event only after it has opened a hardware counter as a test, which
// fails in most virtual machines. And it offers none on a processor that libpfm4 does not know. So
// these get their encoding from libpfm4 and are opened here.
#include "tools/events/paranoia.h"
#include "tools/events/parts.h"

#include <errno.h>
#include <papi.h>
#include <perfmon/pfmlib.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    CGROUP_SWITCHES = 11 // PERF_COUNT_SW_CGROUP_SWITCHES, which older headers lack.
};

int open_software_event(const char *name, int *descriptor) {
    struct perf_event_attr event = {0};
    if (encode_event(name, &event) || event.type != PERF_TYPE_SOFTWARE)
        return NOT_SOFTWARE;
    event.size = sizeof event;
    event.inherit = true;
    // These happen in the kernel, and would otherwise always count 0.
    if (event.config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
        event.config == PERF_COUNT_SW_CPU_MIGRATIONS || event.config == CGROUP_SWITCHES)
        event.exclude_kernel = false;
    *descriptor = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (*descriptor >= 0)
        return PAPI_OK;
    return errno == EACCES || errno == EPERM ? PAPI_EPERM : PAPI_ENOEVNT;
}

void list_software_events(void) {
    pfm_pmu_info_t kernel = {.size = sizeof kernel};
    if (pfm_initialize() || pfm_get_pmu_info(PFM_PMU_PERF_EVENT, &kernel))
        return;
    int listed = 0, forbidden = 0;
    for (int code = kernel.first_event; code >= 0; code = pfm_get_event_next(code)) {
        pfm_event_info_t event = {.size = sizeof event};
        int descriptor;
        if (pfm_get_event_info(code, PFM_OS_NONE, &event))
            continue;
        const char *name = say("%s::%s", kernel.name, event.name);
        int error = open_software_event(name, &descriptor);
        forbidden += error == PAPI_EPERM;
        if (error)
            continue;
        close(descriptor);
        print_counter(name, event.desc);
        listed++;
    }
    if (listed == 0 && forbidden > 0)
        printf("  The kernel's own cannot be added: %s\n", PARANOIA_REMEDY);
}
