// SPDX-License-Identifier: LGPL-3.0-or-later
// The operations that are atomic with respect to each other. One lock per target makes them so.
#include "mpi-shim/op/op.h"
#include "mpi-shim/rma/target.h"

#include <sys/param.h>

enum {
    CHUNK_BYTES = 4096
};

struct operand {
    const void *buffer;
    int count;
    MPI_Datatype type;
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

static int span_like_target(const struct operand *operand, const struct target *target,
                            struct span *span) {
    int error = check_buffer(operand->buffer, operand->count, operand->type);
    if (error)
        return error;
    *span = span_of(operand->buffer, operand->count, operand->type);
    if (span->bytes == 0 || (operand->type->basic && (target->type->size == 0 ||
                                                      operand->type->basic == target->type->basic)))
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_TYPE, "the datatypes are not made of one and the same basic type");
}

static int check_rma_op(MPI_Op op, bool fetches) {
    int error = check_op(op);
    if (error || (op->code != OP_USER && (op->code != OP_NO_OP || fetches)))
        return error;
    return mpi_error(MPI_ERR_OP, "the operation cannot be accumulated");
}

// `result` may be NULL.
static int accumulate(const struct operand *origin, const struct operand *result,
                      const struct target *target, MPI_Op op) {
    struct span remote, input = {0}, output = {0};
    kernel *kernel = NULL;
    int error = check_window(target->window) ?: check_rma_op(op, result) ?: locate(target, &remote);
    if (!error && op->code != OP_NO_OP)
        error = span_like_target(origin, target, &input);
    if (!error && result)
        error = span_like_target(result, target, &output) ?: check_fit(&output, &remote);
    if (!error && op->code < OP_REPLACE && input.bytes > 0)
        error = find_kernel(op, origin->type->basic, &kernel);
    if (error || target->rank == MPI_PROC_NULL || (error = check_fit(&remote, &input)))
        return error;
    pthread_mutex_t *guard = &target->window->exposures[target->rank].guard;
    pthread_mutex_lock(guard);
    if (result)
        span_copy(&output, 0, &remote, 0, remote.bytes);
    if (kernel)
        combine(kernel, basic_type(origin->type->basic), &remote, &input);
    else
        span_copy(&remote, 0, &input, 0, input.bytes);
    pthread_mutex_unlock(guard);
    return MPI_SUCCESS;
}

#define ORIGIN_PARAMETERS const void *buffer, int count, MPI_Datatype type
#define RESULT_PARAMETERS void *result, int result_count, MPI_Datatype result_type
#define TARGET_PARAMETERS                                                                   \
    int rank, MPI_Aint displacement, int target_count, MPI_Datatype target_type, MPI_Op op, \
        MPI_Win window
#define ORIGIN (&(struct operand){buffer, count, type})
#define RESULT (&(struct operand){result, result_count, result_type})
#define TARGET (&(struct target){window, rank, displacement, target_count, target_type})

int PMPI_Accumulate(ORIGIN_PARAMETERS, TARGET_PARAMETERS) {
    ENTER_MPI();
    return window_result(window, accumulate(ORIGIN, NULL, TARGET, op));
}

int PMPI_Raccumulate(ORIGIN_PARAMETERS, TARGET_PARAMETERS, MPI_Request *request) {
    ENTER_MPI();
    return window_request_result(window, accumulate(ORIGIN, NULL, TARGET, op), request);
}

int PMPI_Get_accumulate(ORIGIN_PARAMETERS, RESULT_PARAMETERS, TARGET_PARAMETERS) {
    ENTER_MPI();
    return window_result(window, accumulate(ORIGIN, RESULT, TARGET, op));
}

int PMPI_Rget_accumulate(ORIGIN_PARAMETERS, RESULT_PARAMETERS, TARGET_PARAMETERS,
                         MPI_Request *request) {
    ENTER_MPI();
    return window_request_result(window, accumulate(ORIGIN, RESULT, TARGET, op), request);
}

int PMPI_Fetch_and_op(const void *buffer, void *result, MPI_Datatype type, int rank,
                      MPI_Aint displacement, MPI_Op op, MPI_Win window) {
    ENTER_MPI();
    struct target target = {window, rank, displacement, 1, type};
    return window_result(window, accumulate(&(struct operand){buffer, 1, type},
                                            &(struct operand){result, 1, type}, &target, op));
}

int PMPI_Compare_and_swap(const void *replacement, const void *expected, void *result,
                          MPI_Datatype type, int rank, MPI_Aint displacement, MPI_Win window) {
    ENTER_MPI();
    struct span remote;
    char found[2 * sizeof(long double)];
    int error = check_window(window)
                    ?: check_given(replacement) ?: check_given(expected) ?: check_given(result);
    error = error ?: locate(&(struct target){window, rank, displacement, 1, type}, &remote);
    if (!error && (remote.layout || remote.bytes > sizeof found || type->elements != 1))
        error = mpi_error(MPI_ERR_TYPE, "the datatype is not a basic one");
    if (error || rank == MPI_PROC_NULL)
        return window_result(window, error);
    pthread_mutex_t *guard = &window->exposures[rank].guard;
    pthread_mutex_lock(guard);
    memcpy(found, remote.base, remote.bytes);
    if (memcmp(found, expected, remote.bytes) == 0)
        memcpy(remote.base, replacement, remote.bytes);
    pthread_mutex_unlock(guard);
    memcpy(result, found, remote.bytes);
    return MPI_SUCCESS;
}
