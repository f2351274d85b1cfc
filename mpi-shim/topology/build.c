// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/topology/build.h"

#include "mpi-shim/core/entry.h"
#include "runtime/job/memory.h"

void *topology_new(int kind, size_t bytes, int source_count, int destination_count) {
    struct topology *topology = hls_allocate(1, bytes);
    *topology = (struct topology){
        .references = 1,
        .kind = kind,
        .sources = {source_count, hls_allocate(source_count, sizeof(int)), NULL},
        .destinations = {destination_count, hls_allocate(destination_count, sizeof(int)), NULL},
    };
    return topology;
}

int topology_split(MPI_Comm parent, int color, struct topology *topology, MPI_Comm *comm) {
    int error = PMPI_Comm_split(parent, color, 0, comm);
    if (error || *comm == MPI_COMM_NULL)
        topology_release(topology);
    else
        (*comm)->topology = topology;
    return error;
}

int check_topology_kind(MPI_Comm comm, int kind) {
    int error = check_topology(comm);
    if (error || comm->topology->kind == kind)
        return error;
    return mpi_error(MPI_ERR_TOPOLOGY, "the communicator's topology is not %s",
                     kind == MPI_CART    ? "Cartesian"
                     : kind == MPI_GRAPH ? "a graph"
                                         : "a distributed graph");
}

int check_member(int rank, int size) {
    if (rank >= 0 && rank < size)
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_RANK, "rank %d is outside a topology of %d", rank, size);
}

int check_array_named(const int *array, int length, const char *name) {
    if (length < 0)
        return mpi_error(MPI_ERR_ARG, "the length of '%s' is negative: %d", name, length);
    return length > 0 ? check_pointer(array, name) : MPI_SUCCESS;
}

void copy_numbers(int *to, int room, const int *from, int count) {
    for (int i = 0; i < room && i < count; i++)
        to[i] = from[i];
}

DEFINE_CALL(Topo_test, comm, kind) {
    return give(kind, comm->topology ? comm->topology->kind : MPI_UNDEFINED);
}
