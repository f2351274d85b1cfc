// SPDX-License-Identifier: LGPL-3.0-or-later
// Graphs of which each member knows only its own edges.
#include "mpi-shim/object/info.h"
#include "mpi-shim/topology/build.h"
#include "mpi-shim/topology/edges.h"
#include "runtime/job/memory.h"

#include <stdlib.h>

static int check_ranks(MPI_Comm comm, const int *ranks, int count, const char *name) {
    int error = check_array_named(ranks, count, name);
    for (int i = 0; !error && i < count; i++)
        error = check_member(ranks[i], comm->size);
    return error;
}

static int check_weights(const int *weights, int count) {
    if (weights == MPI_UNWEIGHTED || count == 0)
        return MPI_SUCCESS;
    if (!weights || weights == MPI_WEIGHTS_EMPTY)
        return mpi_error(MPI_ERR_ARG, "%d edges have no weights; pass MPI_UNWEIGHTED", count);
    for (int i = 0; i < count; i++)
        if (weights[i] < 0)
            return mpi_error(MPI_ERR_ARG, "weight %d is negative", weights[i]);
    return MPI_SUCCESS;
}

static struct topology *new_topology(int source_count, int destination_count, bool weighted) {
    struct topology *topology =
        topology_new(MPI_DIST_GRAPH, sizeof *topology, source_count, destination_count);
    if (weighted) {
        topology->sources.weights = hls_allocate(source_count, sizeof(int));
        topology->destinations.weights = hls_allocate(destination_count, sizeof(int));
    }
    return topology;
}

static void set_neighbors(struct neighbors *neighbors, const int *ranks, const int *weights) {
    copy_numbers(neighbors->ranks, neighbors->count, ranks, neighbors->count);
    if (weights != MPI_UNWEIGHTED)
        copy_numbers(neighbors->weights, neighbors->count, weights, neighbors->count);
}

int PMPI_Dist_graph_create_adjacent(MPI_Comm comm, int source_count, const int sources[],
                                    const int source_weights[], int destination_count,
                                    const int destinations[], const int destination_weights[],
                                    MPI_Info info, int reorder, MPI_Comm *new_comm) {
    ENTER_MPI();
    (void)reorder;
    int error = check_parent(comm) ?: check_info(info) ?: check_given(new_comm);
    error = error ?: check_ranks(comm, sources, source_count, "sources");
    error = error ?: check_ranks(comm, destinations, destination_count, "destinations");
    error = error ?: check_weights(source_weights, source_count);
    error = error ?: check_weights(destination_weights, destination_count);
    if (error)
        return topology_refuse(comm, error, new_comm);
    bool weighted = source_weights != MPI_UNWEIGHTED || destination_weights != MPI_UNWEIGHTED;
    struct topology *topology = new_topology(source_count, destination_count, weighted);
    set_neighbors(&topology->sources, sources, source_weights);
    set_neighbors(&topology->destinations, destinations, destination_weights);
    return topology_split(comm, 0, topology, new_comm);
}

static int sum_degrees(const int *degrees, int count, int *sum) {
    int error = check_array(degrees, count);
    *sum = 0;
    for (int i = 0; !error && i < count; i++) {
        if (degrees[i] < 0 || degrees[i] > MOST_EDGES_GIVEN - *sum)
            return mpi_error(MPI_ERR_ARG, "degree %d is negative or too large", degrees[i]);
        *sum += degrees[i];
    }
    return error;
}

static void append(struct neighbors *neighbors, int rank, int weight) {
    if (neighbors->weights)
        neighbors->weights[neighbors->count] = weight;
    neighbors->ranks[neighbors->count++] = rank;
}

static struct topology *topology_from_edges(struct edges edges, int rank, bool weighted) {
    struct topology *topology = new_topology(edges.count, edges.count, weighted);
    topology->sources.count = 0;
    topology->destinations.count = 0;
    for (const struct edge *edge = edges.items; edge < edges.items + edges.count; edge++) {
        if (edge->destination == rank)
            append(&topology->sources, edge->source, edge->weight);
        if (edge->source == rank)
            append(&topology->destinations, edge->destination, edge->weight);
    }
    return topology;
}

int PMPI_Dist_graph_create(MPI_Comm comm, int count, const int sources[], const int degrees[],
                           const int destinations[], const int weights[], MPI_Info info,
                           int reorder, MPI_Comm *new_comm) {
    ENTER_MPI();
    (void)reorder;
    struct edges given;
    int error = check_parent(comm) ?: check_info(info) ?: check_given(new_comm);
    error = error ?: check_ranks(comm, sources, count, "sources");
    error = error ?: sum_degrees(degrees, count, &given.count);
    error = error ?: check_ranks(comm, destinations, given.count, "destinations");
    error = error ?: check_weights(weights, given.count);
    if (error)
        return topology_refuse(comm, error, new_comm);
    bool weighted = weights != MPI_UNWEIGHTED;
    given.items = hls_allocate(given.count, sizeof *given.items);
    for (int i = 0, next = 0; i < count; i++)
        for (int end = next + degrees[i]; next < end; next++)
            given.items[next] = (struct edge){sources[i], destinations[next],
                                              .weight = weighted ? weights[next] : 1};
    struct edges own = exchange_edges(comm, given);
    struct topology *topology = topology_from_edges(own, comm->rank, weighted);
    free(given.items);
    free(own.items);
    return topology_split(comm, 0, topology, new_comm);
}

int PMPI_Dist_graph_neighbors_count(MPI_Comm comm, int *source_count, int *destination_count,
                                    int *weighted) {
    ENTER_MPI();
    int error = check_topology_kind(comm, MPI_DIST_GRAPH) ?: check_given(source_count);
    error = error ?: check_given(destination_count) ?: check_given(weighted);
    if (error)
        return comm_raise(comm, error);
    *source_count = comm->topology->sources.count;
    *destination_count = comm->topology->destinations.count;
    *weighted = comm->topology->sources.weights != NULL;
    return MPI_SUCCESS;
}

static int get_neighbors(const struct neighbors *neighbors, int room, int *ranks, int *weights) {
    int count = room < neighbors->count ? room : neighbors->count;
    bool with_weights =
        neighbors->weights && weights != MPI_UNWEIGHTED && weights != MPI_WEIGHTS_EMPTY;
    int error = check_array(ranks, count) ?: check_array(weights, with_weights ? count : 0);
    if (error)
        return error;
    copy_numbers(ranks, room, neighbors->ranks, count);
    if (with_weights)
        copy_numbers(weights, room, neighbors->weights, count);
    return MPI_SUCCESS;
}

int PMPI_Dist_graph_neighbors(MPI_Comm comm, int source_room, int sources[], int source_weights[],
                              int destination_room, int destinations[], int destination_weights[]) {
    ENTER_MPI();
    int error = check_topology_kind(comm, MPI_DIST_GRAPH);
    error = error ?: get_neighbors(&comm->topology->sources, source_room, sources, source_weights);
    error = error
                ?: get_neighbors(&comm->topology->destinations, destination_room, destinations,
                                 destination_weights);
    return comm_result(comm, error);
}
