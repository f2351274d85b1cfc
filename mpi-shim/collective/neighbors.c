// SPDX-License-Identifier: LGPL-3.0-or-later
// The neighbourhood collectives, as one message per edge: they involve no rank but the neighbours.
#include "mpi-shim/collective/calls.h"
#include "mpi-shim/datatype/writes.h"
#include "mpi-shim/object/topology.h"
#include "mpi-shim/p2p/message.h"
#include "mpi-shim/p2p/progress.h"

struct exchange {
    struct ompi_request_t request;
    struct collective collective;
    int pending;
    MPI_Request messages[];
};

static bool advance_exchange(MPI_Request request) {
    struct exchange *exchange = (struct exchange *)request;
    for (; exchange->pending > 0; exchange->pending--) {
        MPI_Request message = exchange->messages[exchange->pending - 1];
        if (request_awaits(request, message))
            return false;
        request->status.MPI_ERROR = request->status.MPI_ERROR ?: message->status.MPI_ERROR;
        request_destroy(message);
    }
    collective_release(&exchange->collective);
    return true;
}

// Messages between two ranks match in order, but in a grid the direction decides.
static void start_messages(struct exchange *exchange, MPI_Comm comm) {
    const struct topology *topology = comm->topology;
    bool is_grid = topology->kind == MPI_CART;
    for (int i = 0; i < topology->destinations.count; i++) {
        struct route route = {comm, CONTEXT_NEIGHBORS, topology->destinations.ranks[i],
                              is_grid ? i ^ 1 : 0};
        exchange->messages[exchange->pending++] =
            message_start_send(route, block_of(&exchange->collective.input, i));
    }
    for (int i = 0; i < topology->sources.count; i++) {
        struct route route = {comm, CONTEXT_NEIGHBORS, topology->sources.ranks[i], is_grid ? i : 0};
        struct span block = block_of(&exchange->collective.output, i);
        if (topology->sources.ranks[i] != MPI_PROC_NULL)
            ANNOUNCE_WRITE(&block, self.index);
        exchange->messages[exchange->pending++] = message_start_receive(route, block);
    }
}

static int run_exchange(struct collective *collective, int error) {
    if (error) {
        collective_release(collective);
        return error;
    }
    static const struct request_class class = {.advance = advance_exchange};
    MPI_Comm comm = collective->comm;
    size_t edges = comm->topology->sources.count + comm->topology->destinations.count;
    struct exchange *exchange =
        request_create(&class, sizeof *exchange + edges * sizeof(MPI_Request), comm);
    exchange->collective = *collective;
    exchange->pending = 0;
    start_messages(exchange, comm);
    request_advance(&exchange->request);
    if (collective->request) {
        *collective->request = &exchange->request;
        return MPI_SUCCESS;
    }
    error = request_wait(&exchange->request);
    request_destroy(&exchange->request);
    return error;
}

static int describe_exchange(struct collective *collective, const struct arguments *arguments) {
    const struct topology *topology = collective->comm->topology;
    int error = check_topology(collective->comm);
    if (!error && topology->destinations.count > 0)
        error = describe_buffer(collective, &collective->input, &arguments->in,
                                topology->destinations.count);
    if (!error && topology->sources.count > 0)
        error = describe_buffer(collective, &collective->output, &arguments->out,
                                topology->sources.count);
    return error;
}

int launch_neighbor_exchange(struct arguments arguments, MPI_Comm comm, MPI_Request *request) {
    struct collective collective = {.kind = ALLTOALL, .comm = comm, .request = request};
    return run_exchange(&collective, describe_exchange(&collective, &arguments));
}

DEFINE_CALL(Neighbor_alltoall, in, out, comm, request) {
    return launch_neighbor_exchange((struct arguments){.in = in, .out = out}, comm, request);
}
