// SPDX-License-Identifier: LGPL-3.0-or-later
// Reduce, allreduce, reduce-scatter and the scans, as inputs and outputs of reduction.c.
#include "mpi-shim/collective/calls.h"
#include "mpi-shim/collective/duet.h"
#include "mpi-shim/collective/sharers.h"

struct operands {
    const void *input;
    void *output;
    MPI_Datatype type;
    MPI_Op op;
};

static inline struct operands operands_in(const struct arguments *arguments) {
    return (struct operands){arguments->in.address, (void *)arguments->out.address,
                             arguments->out.type, arguments->op};
}

static inline int describe_output(struct collective *collective, const struct operands *operands,
                                  int count) {
    struct buffer buffer = {ONE_BLOCK, operands->output, count, .type = operands->type};
    int error = describe_buffer(collective, &collective->output, &buffer, 1);
    if (!error && collective->output.first.bytes > 0)
        collective->identity = span_shared_identity(&collective->output.first);
    return error;
}

// Follows describe_output, if the member has one.
static inline int describe_input(struct collective *collective, const struct operands *operands,
                                 size_t count, bool may_be_in_place) {
    bool in_place =
        operands->input == MPI_IN_PLACE && may_be_in_place && !comm_is_inter(collective->comm);
    struct buffer buffer = {ONE_BLOCK, in_place ? operands->output : operands->input, count > 0,
                            .type = operands->type};
    int error = describe_buffer(collective, &collective->input, &buffer, 1);
    if (error)
        return error;
    collective->input.first = span_of(buffer.address, count, operands->type);
    if (in_place && collective->identity)
        stop_if_reducing_part_of_instance(collective);
    return MPI_SUCCESS;
}

static inline int describe_operation(struct collective *collective, const struct operands *operands,
                                     int count) {
    collective->count = count;
    collective->sources = peers_of(collective->comm);
    return check_count(count)
               ?: check_type(operands->type)
               ?: reducer_prepare(&collective->reducer, operands->op, operands->type);
}

static int check_apart(const struct operands *operands, bool matters) {
    if (operands->input != operands->output || operands->input == MPI_BOTTOM || !matters)
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_BUFFER, "the two buffers are the same; use MPI_IN_PLACE");
}

static INLINED int describe_reduce(struct collective *collective,
                                   const struct arguments *arguments) {
    struct operands operands = operands_in(arguments);
    int count = arguments->out.count;
    struct role role;
    int error = find_role(collective, arguments->root, &role);
    if (error || (!role.is_root && !role.is_peer))
        return error;
    collective->outputs = (struct members){role.root, 1};
    error = describe_operation(collective, &operands, count);
    if (!error && role.is_root)
        error = describe_output(collective, &operands, count)
                    ?: check_apart(&operands, role.is_peer && count > 0);
    return error || !role.is_peer ? error
                                  : describe_input(collective, &operands, count, role.is_root);
}

// Programs written for Open MPI get away with one item that is both input and output.
static INLINED int describe_allreduce(struct collective *collective,
                                      const struct arguments *arguments) {
    struct operands operands = operands_in(arguments);
    int count = arguments->out.count;
    collective->outputs =
        (struct members){team_first_local(collective->comm), collective->comm->size};
    return describe_operation(collective, &operands, count)
               ?: describe_output(collective, &operands, count)
               ?: check_apart(&operands, count > 1)
               ?: describe_input(collective, &operands, count, true);
}

// It takes no call that describe_allreduce would refuse.
static INLINED bool allreduce_in_duet(struct team *team, const void *input, struct buffer out,
                                      MPI_Op op) {
    struct reducer reducer;
    if (check_data(out.address, out.count, out.type) || input == out.address || !input)
        return false;
    struct span output = span_of(out.address, out.count, out.type);
    struct span own = input == MPI_IN_PLACE ? output : span_of(input, out.count, out.type);
    if (own.bytes > NOTE_BYTES || own.layout || hls_is_shared(own.base) ||
        hls_is_shared(output.base) || reducer_prepare(&reducer, op, out.type) || !reducer.kernel)
        return false;
    return begin_duet(team, &(struct duet_call){ALLREDUCE, own.base, output.base, own.bytes,
                                                out.count, reducer.kernel});
}

static INLINED int describe_scan(struct collective *collective, const struct arguments *arguments) {
    struct operands operands = operands_in(arguments);
    int count = arguments->out.count;
    int error = describe_operation(collective, &operands, count);
    collective->sources.count = collective->comm->rank + (collective->kind == SCAN);
    if (!error && collective->sources.count > 0)
        error = describe_output(collective, &operands, count);
    return error ?: describe_input(collective, &operands, count, true);
}

static INLINED int describe_reduce_scatter(struct collective *collective,
                                           const struct arguments *arguments) {
    struct operands operands = operands_in(arguments);
    int count = arguments->out.count;
    MPI_Comm comm = collective->comm;
    const int *counts = arguments->out.counts; // Without them, every member gets `count` items.
    if (arguments->out.arrangement == LISTED_BLOCKS && !counts)
        return check_given(counts);
    size_t total = 0;
    for (int rank = 0; rank < comm->size; rank++) {
        int share = counts ? counts[rank] : count;
        if (share < 0)
            return check_count(share);
        if (rank == comm->rank)
            collective->first_item = total;
        total += share;
    }
    count = counts ? counts[comm->rank] : count;
    int error = describe_operation(collective, &operands, count)
                    ?: describe_output(collective, &operands, count)
                    ?: describe_input(collective, &operands, total, true);
    if (!error && (operands.input == MPI_IN_PLACE || operands.input == operands.output))
        copy_input_from(collective, &collective->input, 1);
    return error;
}

DEFINE_LAUNCHER(launch_reduce, REDUCE, advance_reduction, describe_reduce)
DEFINE_LAUNCHER(launch_allreduce, ALLREDUCE, advance_reduction, describe_allreduce)
DEFINE_LAUNCHER(launch_scan, SCAN, advance_reduction, describe_scan)
DEFINE_LAUNCHER(launch_exscan, EXSCAN, advance_reduction, describe_scan)
DEFINE_LAUNCHER(launch_reduce_scatter, REDUCE_SCATTER, advance_reduction, describe_reduce_scatter)

DEFINE_CALL(Reduce, input, out, op, root, comm, request) {
    return launch_reduce(reduction_arguments(input, out, op, root), comm, request);
}

DEFINE_CALL(Allreduce, input, out, op, comm, request) {
    if (!request && can_begin_duet(comm->team) && allreduce_in_duet(comm->team, input, out, op))
        return MPI_SUCCESS;
    return launch_allreduce(reduction_arguments(input, out, op, 0), comm, request);
}

DEFINE_CALL(Scan, input, out, op, comm, request) {
    return launch_scan(reduction_arguments(input, out, op, 0), comm, request);
}

DEFINE_CALL(Exscan, input, out, op, comm, request) {
    return launch_exscan(reduction_arguments(input, out, op, 0), comm, request);
}

DEFINE_CALL(Reduce_scatter, input, out, op, comm, request) {
    return launch_reduce_scatter(reduction_arguments(input, out, op, 0), comm, request);
}
