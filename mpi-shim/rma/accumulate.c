// SPDX-License-Identifier: LGPL-3.0-or-later
// The operations that are atomic with respect to each other. One lock per target makes them so.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/datatype/writes.h"
#include "mpi-shim/op/op.h"
#include "mpi-shim/rma/order.h"

#include <sys/param.h>

enum {
    CHUNK_BYTES = 4096,
    LARGEST_SWAPPED = 2 * sizeof(long double),
};

static void combine(kernel *kernel, MPI_Datatype basic, const struct span *target,
                    const struct span *origin) {
    size_t count = origin->bytes / basic->size;
    if (!target->layout && !origin->layout && basic->extent == (ptrdiff_t)basic->size) {
        kernel(target->base, origin->base, target->base, count);
        return;
    }
    _Alignas(max_align_t) char buffers[2][CHUNK_BYTES];
    for (size_t done = 0, step; done < count; done += step) {
        step = MIN(count - done, CHUNK_BYTES / (size_t)basic->extent);
        struct span left = span_of(buffers[0], step, basic);
        struct span right = span_of(buffers[1], step, basic);
        span_copy(&left, 0, origin, done * basic->size, left.bytes);
        span_copy(&right, 0, target, done * basic->size, right.bytes);
        kernel(buffers[1], buffers[0], buffers[1], step);
        span_copy(target, done * basic->size, &right, 0, right.bytes);
    }
}

void accumulate_at(struct exposure *exposure, const struct span *memory, const struct span *input,
                   const struct span *output, struct accumulation how) {
    pthread_mutex_lock(&exposure->guard);
    if (output)
        span_copy(output, 0, memory, 0, memory->bytes);
    if (how.kernel)
        combine(how.kernel, basic_type(how.basic), memory, input);
    else
        span_copy(memory, 0, input, 0, input->bytes);
    pthread_mutex_unlock(&exposure->guard);
}

void swap_at(struct exposure *exposure, const struct span *memory, const void *replacement,
             const void *expected, void *found) {
    char old[LARGEST_SWAPPED]; // The three buffers may be one.
    pthread_mutex_lock(&exposure->guard);
    memcpy(old, memory->base, memory->bytes);
    if (memcmp(old, expected, memory->bytes) == 0)
        memcpy(memory->base, replacement, memory->bytes);
    pthread_mutex_unlock(&exposure->guard);
    memcpy(found, old, memory->bytes);
}

static int describe_operand(const struct items *operand, struct span *span) {
    int error = check_buffer(operand->address, operand->count, operand->type);
    if (!error)
        *span = span_of(operand->address, operand->count, operand->type);
    return error;
}

// Only arithmetic cares. Like Open MPI, the other operations move bytes whatever their types.
static int check_same_basic(MPI_Datatype origin, MPI_Datatype target) {
    if (origin->basic && (target->size == 0 || origin->basic == target->basic))
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_TYPE, "the datatypes are not made of one and the same basic type");
}

static int check_rma_op(MPI_Op op, bool fetches) {
    if (op->code != OP_USER && (op->code != OP_NO_OP || fetches))
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_OP, "the operation cannot be accumulated");
}

// `result` may be NULL.
static int accumulate(const struct items *origin, const struct items *result,
                      const struct target *target, MPI_Op op) {
    struct span remote, input = {0}, output = {0};
    struct exposure *exposure;
    struct accumulation how = {0};
    int error = check_rma_op(op, result) ?: locate(target, &remote, &exposure);
    if (error || target->rank == MPI_PROC_NULL)
        return error;
    if (op->code != OP_NO_OP)
        error = describe_operand(origin, &input);
    if (!error && result)
        error = describe_operand(result, &output) ?: check_fit(&output, &remote);
    if (!error && op->code < OP_REPLACE && input.bytes > 0) {
        how.basic = origin->type->basic;
        error =
            check_same_basic(origin->type, target->type) ?: find_kernel(op, how.basic, &how.kernel);
    }
    if (error || (error = check_fit(&remote, &input)))
        return error;
    if (exposure && input.bytes > 0)
        ANNOUNCE_WRITE(&remote, target_index(target));
    if (exposure)
        accumulate_at(exposure, &remote, &input, result ? &output : NULL, how);
    else
        order_operation(&(struct operation){
            {ACTION_ACCUMULATE, .op = PMPI_Op_c2f(op), .basic = how.basic, .fetches = result},
            target,
            remote,
            input,
            origin->type,
            output,
            result ? result->type : NULL});
    return MPI_SUCCESS;
}

DEFINE_CALL(Accumulate, origin, rank, displacement, count, type, op, window, request) {
    struct target target = {window, rank, displacement, count, type};
    return accumulate(&origin, NULL, &target, op) ?: give_request(&target, request);
}

DEFINE_CALL(Get_accumulate, origin, result, rank, displacement, count, type, op, window, request) {
    struct target target = {window, rank, displacement, count, type};
    return accumulate(&origin, &result, &target, op) ?: give_request(&target, request);
}

DEFINE_CALL(Fetch_and_op, buffer, result, type, rank, displacement, op, window) {
    struct target target = {window, rank, displacement, 1, type};
    return accumulate(&(struct items){buffer, 1, type}, &(struct items){result, 1, type}, &target,
                      op);
}

static void order_swap(const struct target *target, struct span remote, const void *replacement,
                       const void *expected, void *result) {
    char both[2 * LARGEST_SWAPPED];
    memcpy(mempcpy(both, replacement, remote.bytes), expected, remote.bytes);
    order_operation(&(struct operation){{ACTION_SWAP, .fetches = true},
                                        target,
                                        remote,
                                        span_of_bytes(both, 2 * remote.bytes),
                                        .result = span_of_bytes(result, remote.bytes)});
}

DEFINE_CALL(Compare_and_swap, replacement, expected, result, type, rank, displacement, window) {
    struct target target = {window, rank, displacement, 1, type};
    struct span remote;
    struct exposure *exposure;
    int error = check_given(replacement) ?: check_given(expected) ?: check_given(result);
    error = error ?: locate(&target, &remote, &exposure);
    if (!error && (remote.layout || remote.bytes > LARGEST_SWAPPED))
        error = mpi_error(MPI_ERR_TYPE, "the datatype is not a basic one");
    if (error || remote.bytes == 0)
        return error;
    if (exposure) {
        ANNOUNCE_WRITE(&remote, target_index(&target));
        swap_at(exposure, &remote, replacement, expected, result);
    } else {
        order_swap(&target, remote, replacement, expected, result);
    }
    return MPI_SUCCESS;
}
