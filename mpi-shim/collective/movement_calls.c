// SPDX-License-Identifier: LGPL-3.0-or-later
// Broadcast, gather, scatter, allgather and all-to-all, as inputs and outputs of movement.c.
#include "mpi-shim/collective/buffers.h"

static bool is_in_place(const struct collective *collective, const struct buffer *buffer) {
    return buffer->address == MPI_IN_PLACE && !comm_is_inter(collective->comm);
}

static int other_peers(MPI_Comm comm) {
    return comm->peers->size - !comm_is_inter(comm);
}

static inline int describe_bcast(struct collective *collective, struct buffer data, int root) {
    struct role role;
    int error = find_role(collective, root, &role);
    if (error || (!role.is_root && !role.is_peer))
        return error;
    // The root's buffer is an output too: other members may be sharing it.
    error = describe_buffer(collective, &collective->output, &data, 1);
    if (role.is_root) {
        collective->input = collective->output;
        collective->input_count = 1;
        collective->readers = other_peers(collective->comm);
    }
    // On an intracommunicator, the root finds nothing to copy from itself.
    collective->sources = (struct members){role.root, role.is_peer};
    collective->is_sole_reader = team_size(collective->comm) == 2;
    return error;
}

// The member's input may be its own block of the output.
static int describe_contribution(struct collective *collective, const struct buffer *input) {
    collective->input_count = 1;
    if (!is_in_place(collective, input) || collective->sources.count == 0)
        return describe_buffer(collective, &collective->input, input, 1);
    collective->input.first = block_of(&collective->output, collective->comm->rank);
    return MPI_SUCCESS;
}

static int describe_gather(struct collective *collective, struct buffer input, struct buffer output,
                           int root) {
    struct role role;
    int error = find_role(collective, root, &role);
    if (!error && role.is_root) {
        collective->sources = peers_of(collective->comm);
        collective->is_sole_reader = true;
        error =
            describe_buffer(collective, &collective->output, &output, collective->sources.count);
    }
    if (error || !role.is_peer)
        return error;
    collective->readers = !role.is_root;
    return describe_contribution(collective, &input);
}

static int describe_scatter(struct collective *collective, struct buffer input,
                            struct buffer output, int root) {
    struct role role;
    int error = find_role(collective, root, &role);
    if (!error && role.is_root) {
        collective->input_count = collective->comm->peers->size;
        collective->readers = other_peers(collective->comm);
        error = describe_buffer(collective, &collective->input, &input, collective->input_count);
    }
    if (error || !role.is_peer || (role.is_root && is_in_place(collective, &output)))
        return error;
    collective->sources = (struct members){role.root, 1};
    return describe_buffer(collective, &collective->output, &output, 1);
}

static int describe_allgather(struct collective *collective, struct buffer input,
                              struct buffer output) {
    collective->sources = peers_of(collective->comm);
    collective->readers = other_peers(collective->comm);
    return describe_buffer(collective, &collective->output, &output, collective->sources.count)
               ?: describe_contribution(collective, &input);
}

static int describe_alltoall(struct collective *collective, struct buffer input,
                             struct buffer output) {
    collective->sources = peers_of(collective->comm);
    collective->readers = other_peers(collective->comm);
    int count = collective->input_count = collective->sources.count;
    int error = describe_buffer(collective, &collective->output, &output, count);
    if (error || !is_in_place(collective, &input))
        return error ?: describe_buffer(collective, &collective->input, &input, count);
    copy_input_from(collective, &collective->output, count);
    return MPI_SUCCESS;
}

// clang-format off
#define DEFINE(Name, Iname, kind, parameters, describe) \
    DEFINE_COLLECTIVE(Name, Iname, kind, advance_movement, parameters, describe)

DEFINE(Bcast, Ibcast, BCAST, (BLOCK(, data), int root,),
       describe_bcast(collective, ONE(data), root))
DEFINE(Gather, Igather, GATHER, (BLOCK(const, in), BLOCK(, out), int root,),
       describe_gather(collective, ONE(in), EQUAL(out), root))
DEFINE(Gatherv, Igatherv, GATHER, (BLOCK(const, in), BLOCKS(, out), int root,),
       describe_gather(collective, ONE(in), LISTED(out), root))
DEFINE(Scatter, Iscatter, SCATTER, (BLOCK(const, in), BLOCK(, out), int root,),
       describe_scatter(collective, EQUAL(in), ONE(out), root))
DEFINE(Scatterv, Iscatterv, SCATTER, (BLOCKS(const, in), BLOCK(, out), int root,),
       describe_scatter(collective, LISTED(in), ONE(out), root))
DEFINE(Allgather, Iallgather, ALLGATHER, (BLOCK(const, in), BLOCK(, out),),
       describe_allgather(collective, ONE(in), EQUAL(out)))
DEFINE(Allgatherv, Iallgatherv, ALLGATHER, (BLOCK(const, in), BLOCKS(, out),),
       describe_allgather(collective, ONE(in), LISTED(out)))
DEFINE(Alltoall, Ialltoall, ALLTOALL, (BLOCK(const, in), BLOCK(, out),),
       describe_alltoall(collective, EQUAL(in), EQUAL(out)))
DEFINE(Alltoallv, Ialltoallv, ALLTOALL, (BLOCKS(const, in), BLOCKS(, out),),
       describe_alltoall(collective, LISTED(in), LISTED(out)))
DEFINE(Alltoallw, Ialltoallw, ALLTOALL, (TYPED_BLOCKS(const, in, int), TYPED_BLOCKS(, out, int),),
       describe_alltoall(collective, TYPED(in, displacements), TYPED(out, displacements)))
// clang-format on

struct collective broadcast_from_first(MPI_Comm comm, void *data, size_t bytes,
                                       enum audience audience) {
    bool is_root = team_member(comm) == 0;
    return (struct collective){
        .kind = BCAST,
        .comm = comm,
        .advance = advance_movement,
        .input.first = span_of_bytes(data, bytes),
        .output.first = span_of_bytes(data, bytes),
        .input_count = is_root,
        .sources = {0, 1},
        .readers = is_root ? team_size(comm) - 1 : 0,
        .audience = audience,
    };
}

void team_broadcast(MPI_Comm comm, void *data, size_t bytes, MPI_Request *request) {
    struct collective broadcast = broadcast_from_first(comm, data, bytes, WHOLE_TEAM);
    broadcast.request = request;
    collective_run(&broadcast, MPI_SUCCESS);
}
