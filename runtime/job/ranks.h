// SPDX-License-Identifier: LGPL-3.0-or-later
// The core does not know what a rank is. A *kind of rank*, such as runtime/threads, answers five
// questions for it. Two are asked so often that the answers are handed over beforehand:
//
//     who am I     hls_job_start and hls_set_current_index, in job.h
//     progress     hls_set_progress, in sync/wait.h
//
// The core asks the other three through the table below, and never on a hot path.
#pragma once

#include "runtime/export.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Names a byte of a program or library in a way that is the same in every rank.
struct hls_location {
    const char *module; // The file's path. One module has one pointer.
    size_t offset;      // From the address at which the rank has it.
};

// A rank's own mapping of a module.
struct hls_clone {
    const char *path; // As in hls_location.
    uintptr_t start;
    size_t size;
};

typedef void hls_clone_visitor(const struct hls_clone *clone, void *context);

// Two versions of a C++ virtual table, as an object points to them.
struct hls_virtual_table {
    const void *of_clone;
    const void *neutral;
};

struct hls_variable;

struct hls_rank_kind {
    // Memory that all ranks see: like hls_reserve_pages, at one address in all of the node's ranks.
    void *(*reserve)(size_t size);

    // Sleep and wake. `sleep` returns at once unless the word is `expected`, and may return early.
    void (*sleep)(_Atomic uint32_t *word, uint32_t expected);
    void (*wake_all)(_Atomic uint32_t *word);
    // How often all threads but the caller have gone to sleep, or 0 if any may wake by itself.
    uint64_t (*count_naps)(void);

    // The identity of a module. `locate` returns false outside the ranks' clones.
    bool (*locate)(const void *address, struct hls_location *location);
    // How far `address` is from the same byte of the object that the dynamic linker knows.
    intptr_t (*distance_from_original)(const void *address);
    // The calling rank's clone of any rank's function, or if it has none the function itself.
    void *(*own_function)(void *function);
    // What to keep in shared data in place of a function or a virtual table, so that any code calls
    // the calling rank's clone. The second returns false for what is no table of a clone's.
    void *(*neutral_function)(void *function);
    bool (*neutral_table)(const void *table, struct hls_virtual_table *result);
    // NULL, or what lets dlsym find a variable, once the caller has attached it.
    void (*publish)(const struct hls_variable *variable);
    // Visits the clones that rank `index` has loaded, the program first.
    void (*visit_clones)(int index, hls_clone_visitor *visit, void *context);
};

// NULL outside a job. Set before anything else of the core starts, and constant from then on.
HLS_EXPORT extern const struct hls_rank_kind *hls_rank_kind;

// NULL, or what a rank calls with each clone that it has mapped, before any of its code runs.
extern void (*hls_clone_mapped)(const char *path, char *base);

// On failure the module is NULL.
static inline bool hls_location_of(const void *address, struct hls_location *location) {
    *location = (struct hls_location){0};
    return hls_rank_kind && hls_rank_kind->locate(address, location);
}

// The address that the dynamic linker and the unwinder's tables know in place of this one.
static inline const char *hls_original_of(const void *address) {
    return (const char *)address -
           (hls_rank_kind ? hls_rank_kind->distance_from_original(address) : 0);
}
