// SPDX-License-Identifier: LGPL-3.0-or-later
// Feeds the caches with the accesses of instrumented code, and of the C library's copying functions
// whoever calls them.
#include "runtime/job/job.h"
#include "runtime/record/profile.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"

#include <string.h>
#include <sys/param.h>

// Within a replacement: the last byte of the call.
#define CALLER() ((uintptr_t)__builtin_return_address(0) - 1)

enum {
    LINE = 1 << HLS_PROFILE_LINE_BITS,
    COPY_STEP = 1024 // A copy's loads and stores take turns.
};

static void simulate(uintptr_t address, bool is_store, uintptr_t code) {
    int index = hls_current_index();
    if (index != HLS_NO_INDEX && misses_all_caches(index, address))
        count_miss(address, is_store, code);
}

static void simulate_range(uintptr_t start, size_t size, bool is_store, uintptr_t code) {
    for (uintptr_t at = start; at < start + size; at = (at | (LINE - 1)) + 1)
        if (hls_profile_lot(at) < hls_profile_limit)
            simulate(at, is_store, code);
}

static void note_instrumented(void) {
    if (!node->is_instrumented)
        node->is_instrumented = true;
}

static void own_load(uintptr_t address) {
    note_instrumented();
    simulate(address, false, CALLER());
}

static void own_store(uintptr_t address) {
    note_instrumented();
    simulate(address, true, CALLER());
}

static void own_range(uintptr_t start, size_t size, bool is_store) {
    note_instrumented();
    simulate_range(start, size, is_store, CALLER());
}

// Called after the real function, so that a wild size faults at once. Returns `result`.
static void *simulate_copy(void *result, void *to, const void *from, size_t size, uintptr_t code) {
    for (size_t done = 0; done < size; done += COPY_STEP) {
        simulate_range((uintptr_t)from + done, MIN(size - done, COPY_STEP), false, code);
        simulate_range((uintptr_t)to + done, MIN(size - done, COPY_STEP), true, code);
    }
    return result;
}

static void *simulate_fill(void *to, size_t size, uintptr_t code) {
    simulate_range((uintptr_t)to, size, true, code);
    return to;
}

static void *own_memmove(void *to, const void *from, size_t size) {
    return simulate_copy(memmove(to, from, size), to, from, size, CALLER());
}

static void *own_mempcpy(void *to, const void *from, size_t size) {
    return simulate_copy(mempcpy(to, from, size), to, from, size, CALLER());
}

static void *own_memset(void *to, int byte, size_t size) {
    return simulate_fill(memset(to, byte, size), size, CALLER());
}

static void *own_checked_memmove(void *to, const void *from, size_t size, size_t room) {
    return simulate_copy(__builtin___memmove_chk(to, from, size, room), to, from, size, CALLER());
}

static void *own_checked_memset(void *to, int byte, size_t size, size_t room) {
    return simulate_fill(__builtin___memset_chk(to, byte, size, room), size, CALLER());
}

const struct replacement access_replacements[] = {
    {"hls_profile_load", own_load},
    {"hls_profile_store", own_store},
    {"hls_profile_range", own_range},
    {"hls_profile_start", start_region},
    {"hls_profile_start_", start_region},
    {"hls_profile_stop", stop_region},
    {"hls_profile_stop_", stop_region},
    {"memcpy", own_memmove},
    {"memmove", own_memmove},
    {"mempcpy", own_mempcpy},
    {"memset", own_memset},
    {"__memcpy_chk", own_checked_memmove},
    {"__memmove_chk", own_checked_memmove},
    {"__memset_chk", own_checked_memset},
    {0},
};
