// SPDX-License-Identifier: LGPL-3.0-or-later
// Broadcast, gather, scatter, allgather and all-to-all, as inputs and outputs of movement.c.
#include "mpi-shim/collective/calls.h"

static INLINED bool is_in_place(const struct collective *collective, const struct buffer *buffer) {
    return buffer->address == MPI_IN_PLACE && !comm_is_inter(collective->comm);
}

static int other_peers(MPI_Comm comm) {
    return comm->peers->size - !comm_is_inter(comm);
}

static INLINED int describe_bcast(struct collective *collective,
                                  const struct arguments *arguments) {
    struct role role;
    int error = find_role(collective, arguments->root, &role);
    if (error || (!role.is_root && !role.is_peer))
        return error;
    // The root's buffer is an output too: other members may be sharing it.
    error = describe_buffer(collective, &collective->output, &arguments->out, 1);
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
static INLINED int describe_contribution(struct collective *collective,
                                         const struct buffer *input) {
    collective->input_count = 1;
    if (!is_in_place(collective, input) || collective->sources.count == 0)
        return describe_buffer(collective, &collective->input, input, 1);
    collective->input.first = block_of(&collective->output, collective->comm->rank);
    return MPI_SUCCESS;
}

static INLINED int describe_gather(struct collective *collective,
                                   const struct arguments *arguments) {
    struct role role;
    int error = find_role(collective, arguments->root, &role);
    if (!error && role.is_root) {
        collective->sources = peers_of(collective->comm);
        collective->is_sole_reader = true;
        error = describe_buffer(collective, &collective->output, &arguments->out,
                                collective->sources.count);
    }
    if (error || !role.is_peer)
        return error;
    collective->readers = !role.is_root;
    return describe_contribution(collective, &arguments->in);
}

static INLINED int describe_scatter(struct collective *collective,
                                    const struct arguments *arguments) {
    struct role role;
    int error = find_role(collective, arguments->root, &role);
    if (!error && role.is_root) {
        collective->input_count = collective->comm->peers->size;
        collective->readers = other_peers(collective->comm);
        error = describe_buffer(collective, &collective->input, &arguments->in,
                                collective->input_count);
    }
    if (error || !role.is_peer || (role.is_root && is_in_place(collective, &arguments->out)))
        return error;
    collective->sources = (struct members){role.root, 1};
    return describe_buffer(collective, &collective->output, &arguments->out, 1);
}

static INLINED int describe_allgather(struct collective *collective,
                                      const struct arguments *arguments) {
    collective->sources = peers_of(collective->comm);
    collective->readers = other_peers(collective->comm);
    return describe_buffer(collective, &collective->output, &arguments->out,
                           collective->sources.count)
               ?: describe_contribution(collective, &arguments->in);
}

static INLINED int describe_alltoall(struct collective *collective,
                                     const struct arguments *arguments) {
    collective->sources = peers_of(collective->comm);
    collective->readers = other_peers(collective->comm);
    int count = collective->input_count = collective->sources.count;
    int error = describe_buffer(collective, &collective->output, &arguments->out, count);
    if (error || !is_in_place(collective, &arguments->in))
        return error ?: describe_buffer(collective, &collective->input, &arguments->in, count);
    copy_input_from(collective, &collective->output, count);
    return MPI_SUCCESS;
}

DEFINE_LAUNCHER(launch_bcast, BCAST, advance_movement, describe_bcast)
DEFINE_LAUNCHER(launch_gather, GATHER, advance_movement, describe_gather)
DEFINE_LAUNCHER(launch_scatter, SCATTER, advance_movement, describe_scatter)
DEFINE_LAUNCHER(launch_allgather, ALLGATHER, advance_movement, describe_allgather)
DEFINE_LAUNCHER(launch_alltoall, ALLTOALL, advance_movement, describe_alltoall)

DEFINE_CALL(Bcast, data, root, comm, request) {
    return launch_bcast((struct arguments){data, data, .root = root}, comm, request);
}

DEFINE_CALL(Gather, in, out, root, comm, request) {
    return launch_gather((struct arguments){in, out, .root = root}, comm, request);
}

DEFINE_CALL(Scatter, in, out, root, comm, request) {
    return launch_scatter((struct arguments){in, out, .root = root}, comm, request);
}

DEFINE_CALL(Allgather, in, out, comm, request) {
    return launch_allgather((struct arguments){.in = in, .out = out}, comm, request);
}

DEFINE_CALL(Alltoall, in, out, comm, request) {
    return launch_alltoall((struct arguments){.in = in, .out = out}, comm, request);
}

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
