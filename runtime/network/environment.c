// SPDX-License-Identifier: LGPL-3.0-or-later
// The carrier's environment. It must be complete before the carrier is loaded, because Open MPI 5
// is linked with its drivers, whose constructors make keys and install signal handlers.
#include "runtime/job/memory.h"
#include "runtime/network/line.h"

#include <string.h>
#include <unistd.h>

static char *const settings[] = {
    // Open MPI cannot see the ranks unmap memory, so no driver may keep buffers registered.
    "OMPI_MCA_memory=^patcher",
    "OMPI_MCA_mpi_leave_pinned=0",
    "UCX_MEM_EVENTS=no",
    "FI_MR_CACHE_MAX_COUNT=0",
    // HLS reports crashes, and yields where it holds no lock.
    "OMPI_MCA_opal_signal=",
    "UCX_HANDLE_ERRORS=none",
    "UCX_ERROR_SIGNALS=",
    "UCX_DEBUG_SIGNO=0",
    "IPATH_NO_BACKTRACE=1",
    "HFI_NO_BACKTRACE=1",
    "OMPI_MCA_mpi_yield_when_idle=0",
};

static bool is_replaced(const char *entry) {
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        if (strncmp(entry, settings[i], strcspn(settings[i], "=") + 1) == 0)
            return true;
    return false;
}

char **hls_carrier_environment(const struct hls_carrier_client *client) {
    size_t count = 0;
    while (environ[count])
        count++;
    char **entries = hls_allocate(1, sizeof settings + (count + 2) * sizeof *entries);
    entries[0] = hls_format(HLS_CARRIER_CLIENT "=%p", client);
    char **end = mempcpy(entries + 1, settings, sizeof settings);
    for (size_t i = 0; i < count; i++)
        if (!is_replaced(environ[i]))
            *end++ = environ[i];
    return entries;
}
