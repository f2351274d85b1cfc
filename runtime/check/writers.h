// SPDX-License-Identifier: LGPL-3.0-or-later
// Who may write HLS data at the moment, and what must be taken back when that ends.
#pragma once

#include "runtime/check/check.h"
#include "runtime/check/protection.h"
#include "runtime/registry/registry.h"

// A rank's *epoch* lasts from one collective, `single` or `barrier` of its own to the next.
struct writing_rank {
    HLS_APART _Atomic int regions; // Open ones, with initialisers and destructors, of any thread.
    _Atomic uint32_t scopes;       // Those whose data they may write, as a mask.
    _Atomic unsigned epoch;
    uint32_t alike[HLS_SCOPE_COUNT]; // For each scope, those in which it has the same fellows.
    struct holds region_holds;
    struct holds epoch_holds;
};

struct writing_thread {
    int regions;
    int inputs; // Buffers of the system call in progress.
    // Its rights, by how long they last.
    uint32_t region_guards;
    uint32_t epoch_guards;
    uint32_t call_guards;
    struct holds call_holds;
    struct holds input_holds;
};

extern __thread struct writing_thread writer __attribute__((tls_model("initial-exec")));

void start_writers(void);

// Threads of no rank share one.
struct writing_rank *current_rank(void);

static inline uint32_t writer_rights(void) {
    return writer.region_guards | writer.epoch_guards | writer.call_guards |
           (writer.inputs > 0 ? ALL_GUARDS : 0);
}

// Whether a region that the calling thread's rank has open stands for all who share the extent.
bool region_may_write(const struct hls_object *extent);

// Has the rank's next collective end its epoch. Those of a process otherwise need not.
void await_next_collective(void);

// These let a write that has faulted through, with others like it, until the region or call ends.
void open_for_region(const char *address);
void open_for_call(const char *address);
