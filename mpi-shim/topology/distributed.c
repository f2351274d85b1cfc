// SPDX-License-Identifier: LGPL-3.0-or-later
// Graphs of which each member knows only its own edges.
#include "mpi-shim/core/entry.h"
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

DEFINE_CALL(Dist_graph_create_adjacent, comm, source_count, sources, source_weights,
            destination_count, destinations, destination_weights, info, reorder, new_comm) {
    *new_comm = MPI_COMM_NULL;
    (void)reorder;
    int error = check_ranks(comm, sources, source_count, "sources");
    error = error ?: check_ranks(comm, destinations, destination_count, "destinations");
    error = error ?: check_weights(source_weights, source_count);
    error = error ?: check_weights(destination_weights, destination_count);
    if (error)
        return error;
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

DEFINE_CALL(Dist_graph_create, comm, count, sources, degrees, destinations, weights, info, reorder,
            new_comm) {
    *new_comm = MPI_COMM_NULL;
    (void)reorder;
    struct edges given;
    int error = check_ranks(comm, sources, count, "sources");
    error = error ?: sum_degrees(degrees, count, &given.count);
    error = error ?: check_ranks(comm, destinations, given.count, "destinations");
    error = error ?: check_weights(weights, given.count);
    if (error)
        return error;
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

DEFINE_CALL(Dist_graph_neighbors_count, comm, source_count, destination_count, weighted) {
    int error = check_topology_kind(comm, MPI_DIST_GRAPH);
    if (error)
        return error;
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

DEFINE_CALL(Dist_graph_neighbors, comm, source_room, sources, source_weights, destination_room,
            destinations, destination_weights) {
    int error = check_topology_kind(comm, MPI_DIST_GRAPH);
    error = error ?: get_neighbors(&comm->topology->sources, source_room, sources, source_weights);
    return error
               ?: get_neighbors(&comm->topology->destinations, destination_room, destinations,
                                destination_weights);
}
