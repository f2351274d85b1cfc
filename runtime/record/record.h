// SPDX-License-Identifier: LGPL-3.0-or-later
// The way into the job for the collector of `hlsprof record`. That is a library of its own, which
// no other run loads.
#pragma once

#include "runtime/export.h"

#include <signal.h>
#include <stdbool.h>

struct hls_collector {
    // Called before any rank is loaded.
    void (*start)(const char *folder);
    // What the ranks' clones call in place of this function, which may be itself.
    void *(*replacement_for)(const char *name, void *function);
    // Like hls_clone_mapped.
    void (*clone_mapped)(const char *path, char *base);
    // Returns whether the signal was the collector's, and is dealt with.
    bool (*signal)(int number, const siginfo_t *details, void *context);
    // The calling rank enters a blocking collective of all ranks, within the MPI function `call`.
    void (*collective)(const char *call);
    // All ranks of the node have exited.
    void (*finish)(void);
};

// The name under which the library exports its struct.
#define HLS_COLLECTOR_SYMBOL "hls_collector_entries"

// NULL unless the job is being recorded. Constant once the ranks run.
HLS_EXPORT extern const struct hls_collector *hls_collector;

// Loads and starts the collector, unless `folder` is NULL. Called just before hls_loader_start.
HLS_EXPORT void hls_record_start(const char *folder);
