// SPDX-License-Identifier: LGPL-3.0-or-later
// The calls that take a datatype per peer, where only the communicator knows how many there are.
#include "mpi-shim/bindings/fortran/convert.h"

struct peers {
    int sources, destinations;
};

static int count_members(MPI_Comm comm, struct peers *peers) {
    int inter;
    int error = PMPI_Comm_test_inter(comm, &inter)
                    ?: (inter ? PMPI_Comm_remote_size : PMPI_Comm_size)(comm, &peers->sources);
    peers->destinations = peers->sources;
    return error;
}

// Finds none without a topology, which the collective then reports.
static int count_neighbors(MPI_Comm comm, struct peers *peers) {
    int topology = MPI_UNDEFINED, rank, weighted;
    int error = PMPI_Topo_test(comm, &topology);
    if (topology == MPI_DIST_GRAPH)
        return PMPI_Dist_graph_neighbors_count(comm, &peers->sources, &peers->destinations,
                                               &weighted);
    if (topology == MPI_GRAPH) {
        PMPI_Comm_rank(comm, &rank);
        error = PMPI_Graph_neighbors_count(comm, rank, &peers->sources);
    } else if (topology == MPI_CART) {
        error = PMPI_Cartdim_get(comm, &peers->sources);
        peers->sources *= 2;
    }
    peers->destinations = peers->sources;
    return error;
}

// Defines a call, its nonblocking twin and the persistent one. Only the last has `info`. In place,
// the send arguments may be dummies.
// clang-format off
#define PARAMETERS \
    void *send, int *send_counts, void *send_offsets, int *send_types, void *receive, int *counts, \
    void *offsets, int *types, int *comm
#define ARGUMENTS send, send_counts, send_offsets, send_types, receive, counts, offsets, types, comm
#define C_ARGUMENTS \
    send, send_counts, send_offsets, c_send_types, receive, counts, offsets, c_types, c_comm
// clang-format on

#define ALLTOALLW(name, Name, Nonblocking, count_peers)                                     \
    static int name(PARAMETERS, int *info, int *request) {                                  \
        MPI_Comm c_comm = PMPI_Comm_f2c(*comm);                                             \
        struct peers peers = {0};                                                           \
        int error = count_peers(c_comm, &peers);                                            \
        if (error)                                                                          \
            return error;                                                                   \
        send = buffer_from_fortran(send);                                                   \
        receive = buffer_from_fortran(receive);                                             \
        TEMPORARY MPI_Datatype *c_send_types =                                              \
            types_from_fortran(send_types, send == MPI_IN_PLACE ? 0 : peers.destinations);  \
        TEMPORARY MPI_Datatype *c_types = types_from_fortran(types, peers.sources);         \
        if (!request)                                                                       \
            return PMPI_##Name(C_ARGUMENTS);                                                \
        MPI_Request c_request;                                                              \
        error = info ? PMPI_##Name##_init(C_ARGUMENTS, PMPI_Info_f2c(*info), &c_request)    \
                     : PMPI_##Nonblocking(C_ARGUMENTS, &c_request);                         \
        if (!error)                                                                         \
            *request = PMPI_Request_c2f(c_request);                                         \
        return error;                                                                       \
    }                                                                                       \
    HLS_EXPORT void pmpi_##name##_(PARAMETERS, int *ierror) {                               \
        set_error(ierror, name(ARGUMENTS, NULL, NULL));                                     \
    }                                                                                       \
    HLS_EXPORT void pmpi_i##name##_(PARAMETERS, int *request, int *ierror) {                \
        set_error(ierror, name(ARGUMENTS, NULL, request));                                  \
    }                                                                                       \
    HLS_EXPORT void pmpi_##name##_init_(PARAMETERS, int *info, int *request, int *ierror) { \
        set_error(ierror, name(ARGUMENTS, info, request));                                  \
    }

ALLTOALLW(alltoallw, Alltoallw, Ialltoallw, count_members)
ALLTOALLW(neighbor_alltoallw, Neighbor_alltoallw, Ineighbor_alltoallw, count_neighbors)
