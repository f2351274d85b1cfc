// SPDX-License-Identifier: LGPL-3.0-or-later
// While the cache is simulated, the loader binds programs to the collector's functions instead.
#include "runtime/record/profile.h"

#include "include/hls.h"
#include "runtime/export.h"

uintptr_t hls_profile_limit;

void hls_profile_load(uintptr_t address) {
    (void)address;
}

void hls_profile_store(uintptr_t address) {
    (void)address;
}

void hls_profile_range(uintptr_t start, size_t size, bool is_store) {
    (void)start, (void)size, (void)is_store;
}

void hls_profile_start(void) {
}

void hls_profile_stop(void) {
}

// For Fortran.
HLS_EXPORT void hls_profile_start_(void) __attribute__((alias("hls_profile_start")));
HLS_EXPORT void hls_profile_stop_(void) __attribute__((alias("hls_profile_stop")));
