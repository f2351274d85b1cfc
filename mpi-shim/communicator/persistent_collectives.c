// SPDX-License-Identifier: LGPL-3.0-or-later
// A persistent collective keeps its arguments, and each start makes the non-blocking call with
// them. Members may start theirs in different orders, so each has a communicator of its own.
#include "mpi-shim/collective/calls.h"
#include "mpi-shim/communicator/life.h"
#include "mpi-shim/object/errhandler.h"
#include "mpi-shim/object/info.h"
#include "mpi-shim/object/topology.h"
#include "mpi-shim/p2p/progress.h"
#include "runtime/job/memory.h"

#include <stdlib.h>

// Whose buffers count. The arguments of the others may be anything.
enum pattern {
    AMONG_ALL,
    TO_ROOT,
    FROM_ROOT,
    WITHIN_GROUP, // The counts are those of the caller's own group.
    AMONG_NEIGHBORS,
};

struct persistent {
    struct ompi_request_t request;
    launcher *launch;
    struct arguments arguments;
    bool holds_in;
    bool holds_out;
    bool holds_op;
    int in_blocks;
    int out_blocks;
    MPI_Comm private_comm;
    MPI_Request running;
};

static int check_kept(const struct buffer *buffer, int blocks) {
    if (buffer->arrangement != LISTED_BLOCKS)
        return check_count(buffer->count) ?: check_type(buffer->type);
    int error = check_pointer(buffer->counts, "counts");
    for (int i = 0; i < blocks && !error; i++) {
        error = check_count(buffer->counts[i]);
        if (!buffer->types || buffer->counts[i] > 0)
            error = error ?: check_type(buffer->types ? buffer->types[i] : buffer->type);
    }
    return error;
}

static void *copy_array(const void *array, int count, size_t size) {
    return array ? memcpy(hls_allocate(count, size), array, count * size) : NULL;
}

static void retain_type(MPI_Datatype type) {
    object_retain(&type->object);
}

// Programs leave the types of empty blocks null.
static void for_each_type(const struct buffer *buffer, int blocks, void visit(MPI_Datatype type)) {
    if (!buffer->types)
        visit(buffer->type);
    for (int i = 0; buffer->types && i < blocks; i++)
        if (buffer->counts[i] > 0)
            visit(buffer->types[i]);
}

// The arrays may be temporaries, as Fortran's are, and the user may free the types.
static void hold(struct buffer *buffer, int blocks) {
    buffer->counts = copy_array(buffer->counts, blocks, sizeof(int));
    buffer->displacements = copy_array(buffer->displacements, blocks, sizeof(int));
    buffer->wide_displacements = copy_array(buffer->wide_displacements, blocks, sizeof(MPI_Aint));
    buffer->types = copy_array(buffer->types, blocks, sizeof(MPI_Datatype));
    for_each_type(buffer, blocks, retain_type);
}

static void release(const struct buffer *buffer, int blocks) {
    for_each_type(buffer, blocks, type_release);
    free((void *)buffer->counts);
    free((void *)buffer->displacements);
    free((void *)buffer->wide_displacements);
    free((void *)buffer->types);
}

static bool advance(MPI_Request request) {
    MPI_Request running = ((struct persistent *)request)->running;
    if (request_awaits(request, running))
        return false;
    request->status.MPI_ERROR = running->status.MPI_ERROR;
    request_destroy(running);
    return true;
}

static int start(MPI_Request request) {
    struct persistent *persistent = (struct persistent *)request;
    int error =
        persistent->launch(persistent->arguments, persistent->private_comm, &persistent->running);
    if (error)
        request->state = REQUEST_INACTIVE;
    else
        request_advance(request);
    return error;
}

static int destroy(MPI_Request request) {
    const struct persistent *persistent = (struct persistent *)request;
    if (persistent->holds_in)
        release(&persistent->arguments.in, persistent->in_blocks);
    if (persistent->holds_out)
        release(&persistent->arguments.out, persistent->out_blocks);
    if (persistent->holds_op)
        op_release(persistent->arguments.op);
    comm_release(persistent->private_comm);
    return MPI_SUCCESS;
}

static void explain(const void *subject, FILE *text) {
    explain_requests(&(struct request_list){1, &((const struct persistent *)subject)->running},
                     text);
}

// Finds out which arguments count, and how long their arrays are.
static int survey(struct persistent *persistent, enum pattern pattern, MPI_Comm comm) {
    const struct arguments *arguments = &persistent->arguments;
    struct role role = {.is_root = true, .is_peer = true};
    int error = MPI_SUCCESS;
    persistent->in_blocks = pattern == WITHIN_GROUP ? comm->size : comm->peers->size;
    persistent->out_blocks = persistent->in_blocks;
    if (pattern == TO_ROOT || pattern == FROM_ROOT)
        error = find_role(&(struct collective){.comm = comm}, arguments->root, &role);
    if (pattern == AMONG_NEIGHBORS && !(error = check_topology(comm))) {
        persistent->in_blocks = comm->topology->destinations.count;
        persistent->out_blocks = comm->topology->sources.count;
    }
    persistent->holds_in = (pattern == FROM_ROOT ? role.is_root : role.is_peer) &&
                           persistent->in_blocks > 0 && arguments->in.address != MPI_IN_PLACE;
    persistent->holds_out = (pattern == TO_ROOT ? role.is_root : role.is_peer) &&
                            persistent->out_blocks > 0 && arguments->out.address != MPI_IN_PLACE;
    return error;
}

static int create(launcher *launch, enum pattern pattern, struct arguments given, MPI_Comm comm,
                  MPI_Request *request) {
    static const struct request_class class = {
        .advance = advance, .start = start, .destroy = destroy, .explain = explain};
    struct persistent draft = {.launch = launch, .arguments = given};
    struct arguments *arguments = &draft.arguments;
    int error = survey(&draft, pattern, comm);
    if (!error && draft.holds_in)
        error = check_kept(&arguments->in, draft.in_blocks);
    if (!error && draft.holds_out)
        error = check_kept(&arguments->out, draft.out_blocks);
    draft.holds_op = arguments->op && (draft.holds_in || draft.holds_out);
    if (!error && draft.holds_op)
        error = reducer_prepare(&(struct reducer){0}, arguments->op, arguments->in.type);
    if (error)
        return error;

    if (draft.holds_in)
        hold(&arguments->in, draft.in_blocks);
    if (draft.holds_out)
        hold(&arguments->out, draft.out_blocks);
    if (draft.holds_op)
        object_retain(&arguments->op->object);
    draft.private_comm = comm_private_duplicate(comm);
    draft.private_comm->topology = topology_retain(comm->topology);
    errhandler_release(draft.private_comm->errhandler);
    draft.private_comm->errhandler = NULL;

    struct persistent *persistent = request_create(&class, sizeof *persistent, comm);
    draft.request = persistent->request;
    draft.request.state = REQUEST_INACTIVE;
    *persistent = draft;
    *request = &persistent->request;
    return MPI_SUCCESS;
}

DEFINE_CALL(Barrier_init, comm, info, request) {
    struct arguments arguments = {.in.type = MPI_BYTE, .out.type = MPI_BYTE};
    return create(launch_barrier, AMONG_ALL, arguments, comm, request);
}

DEFINE_CALL(Bcast_init, data, root, comm, info, request) {
    struct arguments arguments = {data, data, .root = root};
    return create(launch_bcast, FROM_ROOT, arguments, comm, request);
}

DEFINE_CALL(Gather_init, in, out, root, comm, info, request) {
    struct arguments arguments = {in, out, .root = root};
    return create(launch_gather, TO_ROOT, arguments, comm, request);
}

DEFINE_CALL(Scatter_init, in, out, root, comm, info, request) {
    struct arguments arguments = {in, out, .root = root};
    return create(launch_scatter, FROM_ROOT, arguments, comm, request);
}

DEFINE_CALL(Allgather_init, in, out, comm, info, request) {
    struct arguments arguments = {.in = in, .out = out};
    return create(launch_allgather, AMONG_ALL, arguments, comm, request);
}

DEFINE_CALL(Alltoall_init, in, out, comm, info, request) {
    struct arguments arguments = {.in = in, .out = out};
    return create(launch_alltoall, AMONG_ALL, arguments, comm, request);
}

DEFINE_CALL(Neighbor_alltoall_init, in, out, comm, info, request) {
    struct arguments arguments = {.in = in, .out = out};
    return create(launch_neighbor_exchange, AMONG_NEIGHBORS, arguments, comm, request);
}

// Here a NULL operation would mean that it is no reduction.
static struct arguments reduction_to_keep(const void *input, struct buffer out, MPI_Op op,
                                          int root) {
    return reduction_arguments(input, out, op ?: MPI_OP_NULL, root);
}

DEFINE_CALL(Reduce_init, input, out, op, root, comm, info, request) {
    struct arguments arguments = reduction_to_keep(input, out, op, root);
    return create(launch_reduce, TO_ROOT, arguments, comm, request);
}

DEFINE_CALL(Allreduce_init, input, out, op, comm, info, request) {
    struct arguments arguments = reduction_to_keep(input, out, op, 0);
    return create(launch_allreduce, AMONG_ALL, arguments, comm, request);
}

DEFINE_CALL(Scan_init, input, out, op, comm, info, request) {
    struct arguments arguments = reduction_to_keep(input, out, op, 0);
    return create(launch_scan, AMONG_ALL, arguments, comm, request);
}

DEFINE_CALL(Exscan_init, input, out, op, comm, info, request) {
    struct arguments arguments = reduction_to_keep(input, out, op, 0);
    return create(launch_exscan, AMONG_ALL, arguments, comm, request);
}

DEFINE_CALL(Reduce_scatter_init, input, out, op, comm, info, request) {
    struct arguments arguments = reduction_to_keep(input, out, op, 0);
    return create(launch_reduce_scatter, WITHIN_GROUP, arguments, comm, request);
}
