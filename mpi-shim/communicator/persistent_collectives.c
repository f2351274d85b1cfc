// SPDX-License-Identifier: LGPL-3.0-or-later
// A persistent collective keeps its arguments, and each start makes the non-blocking call with
// them. Members may start theirs in different orders, so each has a communicator of its own.
#include "mpi-shim/collective/buffers.h"
#include "mpi-shim/communicator/life.h"
#include "mpi-shim/core/mpi-4.h"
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

struct arguments {
    struct buffer in;
    struct buffer out;
    MPI_Op op; // NULL unless it is a reduction.
    int root;
};

typedef int launcher(const struct arguments *kept, MPI_Comm comm, MPI_Request *request);

struct persistent {
    struct ompi_request_t request;
    launcher *launch;
    struct arguments arguments;
    bool holds_in;
    bool holds_out;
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
        persistent->launch(&persistent->arguments, persistent->private_comm, &persistent->running);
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
    if (persistent->arguments.op && (persistent->holds_in || persistent->holds_out))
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

static int create(struct persistent draft, enum pattern pattern, MPI_Comm comm, MPI_Info info,
                  MPI_Request *request) {
    static const struct request_class class = {
        .advance = advance, .start = start, .destroy = destroy, .explain = explain};
    struct arguments *arguments = &draft.arguments;
    int error = check_comm(comm) ?: check_info(info) ?: check_given(request);
    error = error ?: survey(&draft, pattern, comm);
    if (!error && draft.holds_in)
        error = check_kept(&arguments->in, draft.in_blocks);
    if (!error && draft.holds_out)
        error = check_kept(&arguments->out, draft.out_blocks);
    bool holds_op = arguments->op && (draft.holds_in || draft.holds_out);
    if (!error && holds_op)
        error = reducer_prepare(&(struct reducer){0}, arguments->op, arguments->in.type);
    if (error)
        return error;

    if (draft.holds_in)
        hold(&arguments->in, draft.in_blocks);
    if (draft.holds_out)
        hold(&arguments->out, draft.out_blocks);
    if (holds_op)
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

// clang-format off
// `keep` fills a struct arguments from `parameters`, and `pass` makes those again from `kept`.
#define DEFINE(Name, Iname, pattern, parameters, keep, pass) \
    static int launch_##Name(const struct arguments *kept, MPI_Comm comm, MPI_Request *request) { \
        (void)kept; \
        return PMPI_##Iname(LIST pass comm, request); \
    } \
    int PMPI_##Name##_init(LIST parameters MPI_Comm comm, MPI_Info info, MPI_Request *request) { \
        ENTER_MPI(); \
        struct persistent draft = {.launch = launch_##Name, .arguments = {LIST keep}}; \
        return comm_result(comm, create(draft, pattern, comm, info, request)); \
    }

// A buffer of each form as parameters, as a struct buffer, and as arguments.
#define ALIKE_PARAMETERS BLOCK
#define ALIKE_KEPT ONE
#define ALIKE_PASSED(name) (void *)kept->name.address, kept->name.count, kept->name.type
#define VARYING_PARAMETERS BLOCKS
#define VARYING_KEPT LISTED
#define VARYING_PASSED(name) \
    (void *)kept->name.address, kept->name.counts, kept->name.displacements, kept->name.type
#define MIXED_PARAMETERS(constant, name) TYPED_BLOCKS(constant, name, int)
#define MIXED_KEPT(name) TYPED(name, displacements)
#define MIXED_PASSED(name) \
    (void *)kept->name.address, kept->name.counts, kept->name.displacements, kept->name.types
#define WIDE_PARAMETERS(constant, name) TYPED_BLOCKS(constant, name, MPI_Aint)
#define WIDE_KEPT(name) TYPED(name, wide_displacements)
#define WIDE_PASSED(name) \
    (void *)kept->name.address, kept->name.counts, kept->name.wide_displacements, kept->name.types

#define EXCHANGE(Name, Iname, pattern, IN, OUT) \
    DEFINE(Name, Iname, pattern, (IN##_PARAMETERS(const, in), OUT##_PARAMETERS(, out),), \
           (.in = IN##_KEPT(in), .out = OUT##_KEPT(out), .op = NULL), \
           (IN##_PASSED(in), OUT##_PASSED(out),))
#define ROOTED(Name, Iname, pattern, IN, OUT) \
    DEFINE(Name, Iname, pattern, (IN##_PARAMETERS(const, in), OUT##_PARAMETERS(, out), int root,), \
           (.in = IN##_KEPT(in), .out = OUT##_KEPT(out), .root = root), \
           (IN##_PASSED(in), OUT##_PASSED(out), kept->root,))

#define OPERANDS(...) \
    .in = {.address = in, .type = type, __VA_ARGS__}, \
    .out = {.address = out, .type = type, __VA_ARGS__}, .op = op ?: MPI_OP_NULL
#define REDUCTION(Name, Iname) \
    DEFINE(Name, Iname, AMONG_ALL, \
           (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,), \
           (OPERANDS(.count = count)), (kept->in.address, ALIKE_PASSED(out), kept->op,))

DEFINE(Barrier, Ibarrier, AMONG_ALL, (), (.in.type = MPI_BYTE, .out.type = MPI_BYTE), ())
DEFINE(Bcast, Ibcast, FROM_ROOT, (BLOCK(, data), int root,),
       (.in = ONE(data), .out = ONE(data), .root = root), (ALIKE_PASSED(out), kept->root,))
ROOTED(Gather, Igather, TO_ROOT, ALIKE, ALIKE)
ROOTED(Gatherv, Igatherv, TO_ROOT, ALIKE, VARYING)
ROOTED(Scatter, Iscatter, FROM_ROOT, ALIKE, ALIKE)
ROOTED(Scatterv, Iscatterv, FROM_ROOT, VARYING, ALIKE)
EXCHANGE(Allgather, Iallgather, AMONG_ALL, ALIKE, ALIKE)
EXCHANGE(Allgatherv, Iallgatherv, AMONG_ALL, ALIKE, VARYING)
EXCHANGE(Alltoall, Ialltoall, AMONG_ALL, ALIKE, ALIKE)
EXCHANGE(Alltoallv, Ialltoallv, AMONG_ALL, VARYING, VARYING)
EXCHANGE(Alltoallw, Ialltoallw, AMONG_ALL, MIXED, MIXED)
EXCHANGE(Neighbor_allgather, Ineighbor_allgather, AMONG_NEIGHBORS, ALIKE, ALIKE)
EXCHANGE(Neighbor_allgatherv, Ineighbor_allgatherv, AMONG_NEIGHBORS, ALIKE, VARYING)
EXCHANGE(Neighbor_alltoall, Ineighbor_alltoall, AMONG_NEIGHBORS, ALIKE, ALIKE)
EXCHANGE(Neighbor_alltoallv, Ineighbor_alltoallv, AMONG_NEIGHBORS, VARYING, VARYING)
EXCHANGE(Neighbor_alltoallw, Ineighbor_alltoallw, AMONG_NEIGHBORS, WIDE, WIDE)
REDUCTION(Allreduce, Iallreduce)
REDUCTION(Scan, Iscan)
REDUCTION(Exscan, Iexscan)
REDUCTION(Reduce_scatter_block, Ireduce_scatter_block)
DEFINE(Reduce, Ireduce, TO_ROOT,
       (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root,),
       (OPERANDS(.count = count), .root = root),
       (kept->in.address, ALIKE_PASSED(out), kept->op, kept->root,))
DEFINE(Reduce_scatter, Ireduce_scatter, WITHIN_GROUP,
       (const void *in, void *out, const int counts[], MPI_Datatype type, MPI_Op op,),
       (OPERANDS(.arrangement = LISTED_BLOCKS, .counts = counts)),
       (kept->in.address, (void *)kept->out.address, kept->out.counts, kept->out.type, kept->op,))
// clang-format on
