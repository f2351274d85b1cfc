// SPDX-License-Identifier: LGPL-3.0-or-later
// Graphs that every member knows in full.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/topology/build.h"

struct graph {
    struct topology topology;
    int vertex_count;
    int *edges;
    int index[]; // Where each vertex's edges end. The edges themselves follow.
};

static const struct graph *graph_of(MPI_Comm comm) {
    return (const struct graph *)comm->topology;
}

static int edges_before(const int *index, int vertex) {
    return vertex > 0 ? index[vertex - 1] : 0;
}

static int degree_of(const int *index, int vertex) {
    return index[vertex] - edges_before(index, vertex);
}

static void copy_neighbors(int *to, int room, const struct graph *graph, int vertex) {
    const int *first = graph->edges + edges_before(graph->index, vertex);
    copy_numbers(to, room, first, degree_of(graph->index, vertex));
}

static int check_graph(MPI_Comm comm, int count, const int *index, const int *edges) {
    int error = check_array(index, count);
    if (error)
        return error;
    if (count > comm->size)
        return mpi_error(MPI_ERR_ARG, "a graph of %d nodes exceeds the communicator's %d ranks",
                         count, comm->size);
    for (int vertex = 0; vertex < count; vertex++)
        if (index[vertex] < edges_before(index, vertex))
            return mpi_error(MPI_ERR_ARG, "the index decreases at node %d", vertex);
    error = check_array(edges, edges_before(index, count));
    for (int i = 0; !error && i < edges_before(index, count); i++)
        error = check_member(edges[i], count);
    return error;
}

static struct topology *new_graph(int count, const int *index, const int *edges, int rank) {
    int edge_count = edges_before(index, count);
    int degree = degree_of(index, rank);
    size_t bytes = sizeof(struct graph) + ((size_t)count + edge_count) * sizeof(int);
    struct graph *graph = topology_new(MPI_GRAPH, bytes, degree, degree);
    graph->vertex_count = count;
    graph->edges = graph->index + count;
    copy_numbers(graph->index, count, index, count);
    copy_numbers(graph->edges, edge_count, edges, edge_count);
    copy_neighbors(graph->topology.sources.ranks, degree, graph, rank);
    copy_neighbors(graph->topology.destinations.ranks, degree, graph, rank);
    return &graph->topology;
}

DEFINE_CALL(Graph_create, comm, count, index, edges, reorder, new_comm) {
    *new_comm = MPI_COMM_NULL;
    (void)reorder;
    int error = check_graph(comm, count, index, edges);
    if (error)
        return error;
    if (comm->rank >= count)
        return topology_split(comm, MPI_UNDEFINED, NULL, new_comm);
    return topology_split(comm, 0, new_graph(count, index, edges, comm->rank), new_comm);
}

DEFINE_CALL(Graph_map, comm, count, index, edges, rank) {
    return check_graph(comm, count, index, edges)
               ?: give(rank, comm->rank < count ? comm->rank : MPI_UNDEFINED);
}

DEFINE_CALL(Graphdims_get, comm, vertex_count, edge_count) {
    int error = check_topology_kind(comm, MPI_GRAPH);
    if (error)
        return error;
    *vertex_count = graph_of(comm)->vertex_count;
    *edge_count = edges_before(graph_of(comm)->index, graph_of(comm)->vertex_count);
    return MPI_SUCCESS;
}

DEFINE_CALL(Graph_get, comm, index_room, edge_room, index, edges) {
    int error = check_topology_kind(comm, MPI_GRAPH)
                    ?: check_array(index, index_room) ?: check_array(edges, edge_room);
    if (error)
        return error;
    const struct graph *graph = graph_of(comm);
    copy_numbers(index, index_room, graph->index, graph->vertex_count);
    copy_numbers(edges, edge_room, graph->edges, edges_before(graph->index, graph->vertex_count));
    return MPI_SUCCESS;
}

DEFINE_CALL(Graph_neighbors_count, comm, rank, count) {
    int error = check_topology_kind(comm, MPI_GRAPH) ?: check_member(rank, comm->size);
    return error ?: give(count, degree_of(graph_of(comm)->index, rank));
}

DEFINE_CALL(Graph_neighbors, comm, rank, room, neighbors) {
    int error = check_topology_kind(comm, MPI_GRAPH)
                    ?: check_member(rank, comm->size) ?: check_array(neighbors, room);
    if (!error)
        copy_neighbors(neighbors, room, graph_of(comm), rank);
    return error;
}
