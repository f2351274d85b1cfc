// SPDX-License-Identifier: LGPL-3.0-or-later
// An all-to-all would need a count for every member. Instead each sends only to the ends of its
// edges, and all take in messages until as many have arrived as were sent.
#include "mpi-shim/topology/edges.h"

#include "mpi-shim/communicator/life.h"
#include "runtime/job/memory.h"

#include <stdlib.h>

static int compare_edges(const void *left, const void *right) {
    const struct edge *a = left;
    const struct edge *b = right;
    return a->recipient - b->recipient ?: a->author - b->author ?: a->number - b->number;
}

// Each edge once for each end, in the order of the recipients.
static struct edges address_edges(struct edges given, int author) {
    struct edges addressed = {0, hls_allocate(given.count, 2 * sizeof(struct edge))};
    for (int i = 0; i < given.count; i++) {
        struct edge edge = given.items[i];
        edge.author = author;
        edge.number = i;
        edge.recipient = edge.source;
        addressed.items[addressed.count++] = edge;
        edge.recipient = edge.destination;
        if (edge.destination != edge.source)
            addressed.items[addressed.count++] = edge;
    }
    qsort(addressed.items, addressed.count, sizeof *addressed.items, compare_edges);
    return addressed;
}

// Returns the number of messages.
static int start_sends(MPI_Comm comm, struct edges addressed, MPI_Request *sends) {
    int count = 0;
    for (int start = 0, end = 0; start < addressed.count; start = end) {
        int recipient = addressed.items[start].recipient;
        while (end < addressed.count && addressed.items[end].recipient == recipient)
            end++;
        PMPI_Isend(addressed.items + start, (end - start) * INTS_PER_EDGE, MPI_INT, recipient, 0,
                   comm, &sends[count++]);
    }
    return count;
}

// Returns whether a message was there.
static bool receive_edges(MPI_Comm comm, struct edges *edges, size_t *capacity) {
    int has_come, ints;
    MPI_Status status;
    PMPI_Iprobe(MPI_ANY_SOURCE, 0, comm, &has_come, &status);
    if (!has_come)
        return false;
    PMPI_Get_count(&status, MPI_INT, &ints);
    size_t count = (size_t)edges->count + ints / INTS_PER_EDGE;
    if (count > *capacity) {
        *capacity += count;
        edges->items = hls_resize(edges->items, *capacity, sizeof *edges->items);
    }
    PMPI_Recv(edges->items + edges->count, ints, MPI_INT, status.MPI_SOURCE, 0, comm,
              MPI_STATUS_IGNORE);
    edges->count = (int)count;
    return true;
}

struct edges exchange_edges(MPI_Comm comm, struct edges given) {
    comm = comm_private_duplicate(comm);
    struct edges addressed = address_edges(given, comm->rank);
    MPI_Request *sends = hls_allocate(addressed.count, sizeof(MPI_Request));
    int sent = start_sends(comm, addressed, sends);
    size_t capacity = 1;
    struct edges own = {0, hls_allocate(capacity, sizeof *own.items)};
    for (long balance = sent, on_their_way = 1; on_their_way > 0;) {
        while (receive_edges(comm, &own, &capacity))
            balance--;
        PMPI_Allreduce(&balance, &on_their_way, 1, MPI_LONG, MPI_SUM, comm);
    }
    PMPI_Waitall(sent, sends, MPI_STATUSES_IGNORE);
    free(sends);
    free(addressed.items);
    comm_release(comm);
    qsort(own.items, own.count, sizeof *own.items, compare_edges);
    return own;
}
