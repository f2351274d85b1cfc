// SPDX-License-Identifier: LGPL-3.0-or-later
// The carrier's environment. It must be complete before the carrier is loaded, because Open MPI 5
// is linked with its drivers, whose constructors make keys and install signal handlers.
#include "runtime/job/memory.h"
#include "runtime/network/line.h"

#include <string.h>
#include <unistd.h>

static char *const settings[] = {
    // HLS reports crashes, and yields where it holds no lock.
    "OMPI_MCA_opal_signal=",
    "UCX_HANDLE_ERRORS=none",
    "UCX_ERROR_SIGNALS=",
    "UCX_DEBUG_SIGNO=0",
    "IPATH_NO_BACKTRACE=1",
    "HFI_NO_BACKTRACE=1",
    "OMPI_MCA_mpi_yield_when_idle=0",
};

// No driver may keep buffers registered unless it hears when they are unmapped.
static char *const without_caches[] = {
    "OMPI_MCA_memory=^patcher",
    "OMPI_MCA_mpi_leave_pinned=0",
    "UCX_MEM_EVENTS=no",
    "FI_MR_CACHE_MAX_COUNT=0",
};

static bool is_replaced(const char *entry, char *const *own, char *const *own_end) {
    for (; own < own_end; own++)
        if (strncmp(entry, *own, strcspn(*own, "=") + 1) == 0)
            return true;
    return false;
}

char **hls_carrier_environment(const struct hls_carrier_client *client, bool hears_of_unmapping) {
    size_t count = 0;
    while (environ[count])
        count++;
    char **entries =
        hls_allocate(1, sizeof settings + sizeof without_caches + (count + 2) * sizeof *entries);
    entries[0] = hls_format(HLS_CARRIER_CLIENT "=%p", client);
    char **own_end = mempcpy(entries + 1, settings, sizeof settings);
    if (!hears_of_unmapping)
        own_end = mempcpy(own_end, without_caches, sizeof without_caches);
    char **end = own_end;
    for (size_t i = 0; i < count; i++)
        if (!is_replaced(environ[i], entries, own_end))
            *end++ = environ[i];
    return entries;
}
