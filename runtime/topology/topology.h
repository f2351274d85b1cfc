// SPDX-License-Identifier: LGPL-3.0-or-later
// The machine, and where the ranks of this node are on it. The preload calls, in this order:
//
//     hls_load_machine, hls_job_start, hls_waiting_start, hls_map_and_bind,
//     hls_storage_start, hls_sync_start
//
// and then hls_bind_thread on each rank's thread. A bad argument stops the job with a message.
#pragma once

#include "runtime/abi.h"
#include "runtime/export.h"

#include <stdbool.h>
#include <stddef.h>

// `description` is the argument of --topology, or NULL for the processors that we may run on.
// Call it while the process has one thread.
void hls_topology_load(const char *description);

int hls_core_count(void);

// One for each core, unless `map_by`, which may be NULL, asks for so many per socket or the like.
int hls_default_rank_count(const char *map_by);

// The size in bytes of the last cache of the first core, or 0 if hwloc knows of none.
HLS_EXPORT size_t hls_last_cache_size(void);

// Whether so many ranks outnumber the real processors, whatever machine was described.
bool hls_oversubscribes(int ranks);

// Takes the arguments of Open MPI's --bind-to and --map-by, or NULL for the defaults.
HLS_EXPORT void hls_map_and_bind(const char *bind_to, const char *map_by);

// Does nothing on a described machine, or after --bind-to none.
HLS_EXPORT void hls_bind_thread(int index);

// Such as "bound to cores 2-3 (processors 2-3,10-11)", or "not bound". The caller frees it.
HLS_EXPORT char *hls_describe_binding(int index);

// A level of the hardware that MPI can ask for, though no variable can have it as its scope.
#define HLS_SCOPE_HWTHREAD HLS_SCOPE_COUNT

// The instance of `scope`, an enum hls_scope or HLS_SCOPE_HWTHREAD, that a rank belongs to.
// Instances that have ranks are numbered from 0, in the order of their lowest ranks.
HLS_EXPORT int hls_instance_of(int index, unsigned scope);
HLS_EXPORT int hls_instance_count(unsigned scope);

// The ranks that share one copy of a variable.
struct hls_instance {
    unsigned scope;
    int number;
    int size;
    int *members; // Indices, ascending.
};

// The number of an instance that stands for the private memory of its one member.
#define HLS_PRIVATE (-1)

const struct hls_instance *hls_instance_around(int index, unsigned scope);

// As written in a pragma, such as "cache level(2)".
HLS_EXPORT const char *hls_scope_name(unsigned scope);
