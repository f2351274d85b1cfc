// SPDX-License-Identifier: LGPL-3.0-or-later
// A neighbourhood collective is a message for each edge, and the checks hear of it as of those.
#include "runtime/job/job.h"
#include "runtime/site/mpi/mixed.h"
#include "runtime/site/mpi/requests.h"

static int count_sources(MPI_Comm comm, int topology) {
    int count = 0, rank, unused;
    if (topology == MPI_CART) {
        PMPI_Cartdim_get(comm, &count);
        count *= 2;
    } else if (topology == MPI_GRAPH) {
        PMPI_Comm_rank(comm, &rank);
        PMPI_Graph_neighbors_count(comm, rank, &count);
    } else if (topology == MPI_DIST_GRAPH) {
        PMPI_Dist_graph_neighbors_count(comm, &count, &unused, &unused);
    }
    return count;
}

static bool is_beyond_grid(MPI_Comm comm, int source) {
    int ranks[2];
    PMPI_Cart_shift(comm, source / 2, 1, &ranks[0], &ranks[1]);
    return ranks[source % 2] == MPI_PROC_NULL;
}

// Changes the buffers to those that the MPI is to get.
static void prepare(const struct call *call, const void **input, void **output) {
    await_launches(NULL);
    *input = view_of_any_input(*input);
    int topology;
    if (!hls_ranks_are_processes() || call->comm == MPI_COMM_NULL ||
        PMPI_Topo_test(call->comm, &topology) != MPI_SUCCESS)
        return;
    bool is_all_shared = true;
    for (int source = 0, count = count_sources(call->comm, topology); source < count; source++) {
        struct piece block = block_of(call, *output, source);
        if (block.span == 0 || (topology == MPI_CART && is_beyond_grid(call->comm, source)))
            continue;
        announce_write(&block, hls_current_index(), call->name);
        is_all_shared &= is_shared_piece(&block);
    }
    if (is_all_shared)
        *output = open_view_of(*output);
}

#define FORM(Name, parameters, arguments, description)                                          \
    INTERCEPT_UNLESS(Name, parameters, arguments,                                               \
                     !may_be_shared(input) && !may_be_shared(output)) {                         \
        prepare(&(struct call){"MPI_" #Name, LIST description, .comm = comm}, &input, &output); \
        return real_##Name arguments;                                                           \
    }

#define NEIGHBOURS(Name, Iname, parameters, arguments, description)                           \
    FORM(Name, (LIST parameters, MPI_Comm comm), (LIST arguments, comm), description)         \
    FORM(Iname, (LIST parameters, MPI_Comm comm, MPI_Request * request),                      \
         (LIST arguments, comm, request), description)                                        \
    FORM(Name##_init, (LIST parameters, MPI_Comm comm, MPI_Info info, MPI_Request * request), \
         (LIST arguments, comm, info, request), description)

#define INPUT const void *input, COUNT input_count, MPI_Datatype input_type
#define THE_INPUT input, input_count, input_type
#define BLOCKS(side, Place, Type) \
    const COUNT side##_counts[], const Place side##_places[], Type side##_types
#define THE_BLOCKS(side) side, side##_counts, side##_places, side##_types
#define VARYING .counts = NUMBERS(output_counts), .places = NUMBERS(output_places)

NEIGHBOURS(Neighbor_allgather, Ineighbor_allgather,
           (INPUT, void *output, COUNT count, MPI_Datatype type), (THE_INPUT, output, count, type),
           (ALLGATHER, count, type))
NEIGHBOURS(Neighbor_alltoall, Ineighbor_alltoall,
           (INPUT, void *output, COUNT count, MPI_Datatype type), (THE_INPUT, output, count, type),
           (ALLTOALL, count, type))
NEIGHBOURS(Neighbor_allgatherv, Ineighbor_allgatherv,
           (INPUT, void *output, BLOCKS(output, DISPLACEMENT, MPI_Datatype)),
           (THE_INPUT, THE_BLOCKS(output)), (ALLGATHER, .type = output_types, VARYING))
NEIGHBOURS(Neighbor_alltoallv, Ineighbor_alltoallv,
           (const void *input, BLOCKS(input, DISPLACEMENT, MPI_Datatype), void *output,
            BLOCKS(output, DISPLACEMENT, MPI_Datatype)),
           (THE_BLOCKS(input), THE_BLOCKS(output)), (ALLTOALL, .type = output_types, VARYING))
NEIGHBOURS(Neighbor_alltoallw, Ineighbor_alltoallw,
           (const void *input, BLOCKS(input, MPI_Aint, const MPI_Datatype *), void *output,
            BLOCKS(output, MPI_Aint, const MPI_Datatype *)),
           (THE_BLOCKS(input), THE_BLOCKS(output)), (ALLTOALL, VARYING, .types = output_types))
