// SPDX-License-Identifier: GPL-3.0-or-later
// The three ways to describe a graph, with loops, parallel edges and edges given by a third rank.
// ranks: 4
// hosts: 1+2+1
// flags: -Wno-stringop-overread -Wno-stringop-overflow
#include "tests/mpi/p2p/world.h"

static void whole_graph(void) {
    int index[] = {2, 2, 5}, edges[] = {2, 2, 0, 2, 0};
    int got_index[3], got_edges[5], nodes, count;
    MPI_Comm graph;
    MPI_Graph_create(MPI_COMM_WORLD, 3, index, edges, 0, &graph);
    CHECK_EQUAL(rank == 3, graph == MPI_COMM_NULL);
    if (graph == MPI_COMM_NULL)
        return;
    MPI_Graphdims_get(graph, &nodes, &count);
    CHECK(nodes == 3 && count == 5);
    MPI_Graph_get(graph, 3, 5, got_index, got_edges);
    CHECK(!memcmp(index, got_index, sizeof index) && !memcmp(edges, got_edges, sizeof edges));
    MPI_Graph_neighbors_count(graph, 1, &count);
    CHECK_EQUAL(0, count);
    MPI_Graph_neighbors(graph, 2, 3, got_edges);
    CHECK(!memcmp(edges + 2, got_edges, 3 * sizeof(int)));
    CHECK_EQUAL(MPI_ERR_RANK, class_of(MPI_Graph_neighbors_count(graph, -1, &count)));
    MPI_Comm_free(&graph);
}

static void adjacent_ring(void) {
    MPI_Comm graph;
    int in, out, weighted, source, destination;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &left, MPI_UNWEIGHTED, 1, &right,
                                   MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &graph);
    MPI_Dist_graph_neighbors_count(graph, &in, &out, &weighted);
    CHECK(in == 1 && out == 1 && !weighted);
    MPI_Dist_graph_neighbors(graph, 1, &source, MPI_UNWEIGHTED, 1, &destination, MPI_UNWEIGHTED);
    CHECK(source == left && destination == right);
    MPI_Comm_free(&graph);
}

// Each rank gives the edges of the one on its right: a loop, and one to the rank after that.
static void ring_given_by_others(void) {
    MPI_Comm graph;
    int in, out, weighted, sources[2], destinations[2], in_weights[2], out_weights[2];
    MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &right, (int[]){2}, (int[]){right, (right + 1) % size},
                          (int[]){7, 10 + right}, MPI_INFO_NULL, 0, &graph);
    MPI_Dist_graph_neighbors_count(graph, &in, &out, &weighted);
    CHECK(in == 2 && out == 2 && weighted);
    MPI_Dist_graph_neighbors(graph, 2, sources, in_weights, 2, destinations, out_weights);
    CHECK_EQUAL(rank + left, sources[0] + sources[1]);
    CHECK_EQUAL(rank + right, destinations[0] + destinations[1]);
    for (int i = 0; i < 2; i++) {
        CHECK_EQUAL(sources[i] == rank ? 7 : 10 + left, in_weights[i]);
        CHECK_EQUAL(destinations[i] == rank ? 7 : 10 + rank, out_weights[i]);
    }
    MPI_Comm_free(&graph);
}

// Every rank gives many parallel edges from the first to the last, too many to be sent eagerly.
static void parallel_edges_keep_one_order(void) {
    enum {
        EDGES = 5000
    };
    static int ends[4 * EDGES], weights[4 * EDGES];
    for (int i = 0; i < EDGES; i++) {
        ends[i] = size - 1;
        weights[i] = rank * EDGES + i;
    }
    MPI_Comm graph;
    int in, out, weighted;
    MPI_Dist_graph_create(MPI_COMM_WORLD, 1, (int[]){0}, (int[]){EDGES}, ends, weights,
                          MPI_INFO_NULL, 0, &graph);
    MPI_Dist_graph_neighbors_count(graph, &in, &out, &weighted);
    CHECK_EQUAL(rank == size - 1 ? size * EDGES : 0, in);
    CHECK_EQUAL(rank == 0 ? size * EDGES : 0, out);
    MPI_Dist_graph_neighbors(graph, in, ends, weights, out, ends, weights);
    for (int i = 0; i < in + out; i++)
        CHECK_EQUAL(i, weights[i]);
    MPI_Comm_free(&graph);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    whole_graph();
    adjacent_ring();
    ring_given_by_others();
    parallel_edges_keep_one_order();
    return MPI_Finalize();
}
