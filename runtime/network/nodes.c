// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/network/nodes.h"

#include "runtime/job/memory.h"
#include "runtime/job/settings.h"
#include "runtime/job/starter.h"
#include "runtime/network/line.h"
#include "runtime/topology/topology.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

struct hls_nodes hls_nodes = {.count = 1};

int hls_node_of(int rank) {
    int node = 0;
    for (int count = hls_nodes.count; count > 1; count -= count / 2)
        if (hls_nodes.first_ranks[node + count / 2] <= rank)
            node += count / 2;
    return node;
}

static int listed_share(const char *list) {
    const char *comma;
    for (int node = 0; node < hls_nodes.own && (comma = strchr(list, ',')); node++)
        list = comma + 1;
    return (int)strtol(list, NULL, 10) ?: hls_default_rank_count(getenv(HLS_SETTING_MAP_BY));
}

static int own_share(void) {
    const char *shares = getenv(HLS_SETTING_SHARES);
    if (shares)
        return listed_share(shares);
    int total = hls_number_in(HLS_SETTING_RANKS);
    int each = hls_number_in(HLS_SETTING_RANKS_PER_NODE);
    int nodes = hls_nodes.count;
    if (!total)
        return each ?: hls_default_rank_count(getenv(HLS_SETTING_MAP_BY));
    if (each && howmany(total, each) != nodes)
        hls_stop(EXIT_FAILURE, "%d ranks at %d per node need %d nodes, but the job has %d", total,
                 each, howmany(total, each), nodes);
    if (total < nodes)
        hls_stop(EXIT_FAILURE,
                 "-n %d is fewer ranks than the %d copies of hlsrun that were started; -n counts "
                 "the whole job, and each node needs one copy",
                 total, nodes);
    return each ? MIN(each, total - hls_nodes.own * each)
                : total / nodes + (hls_nodes.own < total % nodes);
}

static void number_ranks(int share) {
    int *first = hls_nodes.first_ranks = hls_allocate(hls_nodes.count + 1, sizeof *first);
    first[1] = share;
    if (hls_spans_nodes())
        hls_carrier->share(&share, sizeof share, first + 1);
    for (int node = 0; node < hls_nodes.count; node++)
        if (__builtin_add_overflow(first[node], first[node + 1], &first[node + 1]))
            hls_stop(EXIT_FAILURE, "the job has more than %d ranks", INT_MAX);
}

// Open MPI 4 says whether this node has more processes than slots, and 5 only whether the job has.
static bool shares_processors(void) {
    return hls_number_in("OMPI_MCA_mpi_yield_when_idle") ||
           hls_number_in("OMPI_MCA_mpi_oversubscribe") ||
           hls_number_in("OMPI_COMM_WORLD_SIZE") > hls_number_in("OMPI_UNIVERSE_SIZE");
}

// Open MPI 4 and 5 both list how many processes each program has.
static int own_program(void) {
    const char *counts = hls_spans_nodes() ? getenv("OMPI_APP_CTX_NUM_PROCS") : NULL;
    int program = 0;
    for (long end = 0; counts && *counts; counts = strchr(counts + 1, ' ')) {
        end += strtol(counts, NULL, 10);
        program += end <= hls_nodes.own;
    }
    return program;
}

struct hls_job hls_nodes_join(void) {
    int started = hls_started_processes();
    if (started > 1)
        hls_line_open(&hls_nodes.own, &hls_nodes.count);
    if (started > hls_nodes.count)
        hls_stop(EXIT_FAILURE,
                 "%d processes were started, but Open MPI finds %d; give srun --mpi=pmix", started,
                 hls_nodes.count);
    // mpirun ends the job when a process fails, but by default srun does not.
    if (hls_spans_nodes() && !getenv("OMPI_COMM_WORLD_SIZE"))
        hls_end_job = hls_carrier->abort;
    hls_nodes.program = own_program();
    int share = own_share();
    if (share > MOST_RANKS)
        hls_stop(EXIT_FAILURE, "%d ranks are too many for one node, which runs at most %d", share,
                 MOST_RANKS);
    number_ranks(share);
    bool is_crowded = hls_spans_nodes() && shares_processors();
    return (struct hls_job){
        .size = hls_nodes.first_ranks[hls_nodes.count],
        .first_rank = hls_nodes.first_ranks[hls_nodes.own],
        .node_size = share,
        .oversubscribed = is_crowded || hls_oversubscribes(share),
    };
}

void *hls_nodes_collect(const void *own, size_t bytes, size_t *total) {
    int *counts = hls_allocate(2 * hls_nodes.count + 1, sizeof *counts);
    int *starts = counts + hls_nodes.count;
    hls_carrier->share(&(int){(int)bytes}, sizeof(int), counts);
    for (int node = 0; node < hls_nodes.count; node++)
        starts[node + 1] = starts[node] + counts[node];
    *total = starts[hls_nodes.count];
    void *all = hls_nodes.own == 0 ? hls_allocate(*total, 1) : NULL;
    hls_carrier->collect(own, counts, starts, all);
    free(counts);
    return all;
}

void hls_nodes_part(void) {
    hls_end_job = NULL;
    if (hls_spans_nodes())
        hls_carrier->stop();
}
