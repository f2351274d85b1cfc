// SPDX-License-Identifier: LGPL-3.0-or-later
// The nodes of a job. mpirun or srun starts one process for each, and they divide the ranks.
#pragma once

#include "runtime/job/job.h"

#include <stddef.h>

struct hls_nodes {
    int count;
    int own;
    int program;      // Which of those that mpirun was given this node runs, from 0.
    int *first_ranks; // Of each node, and after them the size of the job.
};

// Constant once the ranks run.
HLS_EXPORT extern struct hls_nodes hls_nodes;

static inline bool hls_spans_nodes(void) {
    return __builtin_expect(hls_nodes.count > 1, false);
}

HLS_EXPORT int hls_node_of(int rank);

// Called once, after hls_load_machine. Joins the other nodes, if there are any, and returns what
// hls_job_start takes.
HLS_EXPORT struct hls_job hls_nodes_join(void);

// Called before hls_load_machine. Undoes the binding that mpirun gives a process by default.
HLS_EXPORT void hls_reclaim_node(void);

// A rank of another node that has exited without calling MPI_Init, or -1.
HLS_EXPORT int hls_remote_rank_without_mpi(void);

// Like hls_stop_if_stalled, in a job that spans nodes.
HLS_EXPORT void hls_stop_if_nodes_are_stalled(void);

// Called in this order when the node's ranks have exited. The first waits for all nodes. The second
// is for --report.
HLS_EXPORT void hls_nodes_meet(void);
HLS_EXPORT void hls_nodes_report(void);
HLS_EXPORT void hls_nodes_part(void);

// Between those, gives node 0 the bytes of all, end to end in a new block, and others NULL.
void *hls_nodes_collect(const void *own, size_t bytes, size_t *total);
