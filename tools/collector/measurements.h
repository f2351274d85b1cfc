// SPDX-License-Identifier: LGPL-3.0-or-later
// What collector.c starts and stops for each option, and what the replaced functions tell them.
#pragma once

#include "tools/collector/ledger.h"

#include <signal.h>

// The second returns what the clones call in place of `next` if that is mmap, and otherwise NULL.
void start_allocations(void);
void *wrap_mmap(const char *name, void *next);

// The shape of the job's first node, and where its large blocks are: one that is about to be freed,
// under the ledger's lock, or all that remain once the ranks have exited. The last also makes
// objects of the variables that no measurement has met, on every node.
void log_machine(void);
void log_residence(const struct ledger *ledger, const struct block *block);
void log_last_residences(void);

// --share. It compares when the calling rank enters a collective of all ranks, and at the end for
// ranks that never called MPI_Finalize.
void start_sharing(void);
void compare_at_collective(const char *call);
void compare_at_exit(void);
long collectives_begun(int index);
bool is_comparing(const struct ledger *ledger);

// These need the ledger's lock. The first zeroes a new block from byte `from` on, since what malloc
// left there would differ between ranks. The second is called while the block can still be read.
void clear_block(const struct ledger *ledger, const struct block *block, size_t from);
void compare_before_free(struct ledger *ledger, const struct block *block);

// --writes. A rank calls `watch_clone` before any code of it runs, and `note_collective` as it
// enters one of all ranks. `note_action` is for what is no store, and needs the ledger's lock.
void start_writes(void);
void watch_clone(const char *path, uintptr_t start);
void note_collective(void);
void note_action(struct ledger *ledger, const struct block *block, enum raw_action action,
                 const struct site *site);
bool handle_write_signal(int number, const siginfo_t *details, void *context);

// These bracket a system call that may fill the bytes. It counts as a write if it `is_sure` to.
struct input {
    struct ledger *ledger;
    struct span bytes;
    bool closes;
};
struct input begin_input(struct span bytes, bool is_sure);
void end_input(const struct input *input);

// Returns a version of `next` that makes these calls, or NULL if it needs none.
void *wrap_input(const char *name, void *next);

// --cache. The first builds the node's simulated caches, and sets hls_profile_limit. The second
// passes an access of rank `index` through them. The address's lot must be under the limit.
void start_caches(void);
bool misses_all_caches(int index, uintptr_t address);

// Charges a miss of the calling rank to an object, unless that is outside the regions between
// hls_profile_start and hls_profile_stop. `code` is in the function that made the access.
void start_misses(void);
void count_miss(uintptr_t address, bool is_store, uintptr_t code);
void start_region(void);
void stop_region(void);

// --latency where the processor samples loads, with Intel's PEBS or AMD's IBS, in the threads that
// the caller starts from now on. Returns NULL, or why it cannot and what would help.
const char *start_sampling(void);
void stop_sampling(void);

// --latency elsewhere: a thread times its own loads now and then, first on the idle machine.
void start_probe(void);
void stop_probe(void);

// --counters: reads PAPI events as time goes by, for the threads that the caller starts from now
// on. Stops the job if an event cannot be had.
void start_timeline(void);
void stop_timeline(void);

// What the ranks' clones call in place of shared libraries' functions. A NULL name ends each list.
struct replacement {
    const char *name;
    void *function;
};
extern const struct replacement allocation_replacements[];
extern const struct replacement access_replacements[];
