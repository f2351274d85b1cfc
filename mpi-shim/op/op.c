// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/op/op.h"

#include "mpi-shim/core/entry.h"
#include "mpi-shim/datatype/derived.h"
#include "mpi-shim/datatype/writes.h"
#include "runtime/job/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

PREDEFINED_STORAGE(ompi_predefined_op_t, struct ompi_op_t, 2048);

// Like Open MPI, this allows more than the standard: all that makes sense on bytes and on Fortran's
// integers.
enum {
    INTEGERS = FAMILY_INTEGER | FAMILY_FORTRAN_INTEGER | FAMILY_BYTE,
    ORDERED = INTEGERS | FAMILY_REAL,
    NUMBERS = ORDERED | FAMILY_COMPLEX,
    TRUTHS = INTEGERS | FAMILY_LOGICAL,
};

#define DEFINE_OP(name, op_code, applies_to)                                  \
    struct ompi_predefined_op_t ompi_mpi_op_##name = {                        \
        .value = {PREDEFINED_OBJECT(OBJECT_OP, op_code), op_code, applies_to, \
                  .commutes = (op_code) < OP_REPLACE}}

struct ompi_predefined_op_t ompi_mpi_op_null = {.value.object = PREDEFINED_OBJECT(OBJECT_NULL, 0)};
DEFINE_OP(max, OP_MAX, ORDERED);
DEFINE_OP(min, OP_MIN, ORDERED);
DEFINE_OP(sum, OP_SUM, NUMBERS);
DEFINE_OP(prod, OP_PROD, NUMBERS);
DEFINE_OP(land, OP_LAND, TRUTHS);
DEFINE_OP(lor, OP_LOR, TRUTHS);
DEFINE_OP(lxor, OP_LXOR, TRUTHS);
DEFINE_OP(band, OP_BAND, INTEGERS);
DEFINE_OP(bor, OP_BOR, INTEGERS);
DEFINE_OP(bxor, OP_BXOR, INTEGERS);
DEFINE_OP(maxloc, OP_MAXLOC, FAMILY_PAIR);
DEFINE_OP(minloc, OP_MINLOC, FAMILY_PAIR);
DEFINE_OP(replace, OP_REPLACE, FAMILY_NONE);
DEFINE_OP(no_op, OP_NO_OP, FAMILY_NONE);

FORTRAN_CONVERSIONS(Op, MPI_Op, OBJECT_OP, MPI_OP_NULL, MPI_MAX, MPI_MIN, MPI_SUM, MPI_PROD,
                    MPI_LAND, MPI_BAND, MPI_LOR, MPI_BOR, MPI_LXOR, MPI_BXOR, MPI_MAXLOC,
                    MPI_MINLOC, MPI_REPLACE, MPI_NO_OP)

int find_kernel(MPI_Op op, int basic, kernel **found) {
    const struct basic *facts = basic_facts(basic);
    *found = op->families & facts->family ? kernel_for(op->code, facts->number) : NULL;
    if (*found)
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_OP, "the operation does not apply to %s",
                     basic ? facts->name : "this datatype");
}

static bool is_one_basic_element(MPI_Datatype type) {
    while (type->derived && type->derived->recipe.combiner == MPI_COMBINER_DUP)
        type = type->derived->recipe.types[0];
    return type_is_permanent(type);
}

int reducer_prepare(struct reducer *reducer, MPI_Op op, MPI_Datatype type) {
    *reducer = (struct reducer){op, type, NULL};
    int error = check_op(op);
    if (error || op->code == OP_USER)
        return error;
    bool is_basic = !type->derived || is_one_basic_element(type);
    return find_kernel(op, is_basic ? type->basic : 0, &reducer->kernel);
}

typedef void cxx_intercept(void *, void *, int *, MPI_Datatype *, MPI_User_function *);

static void call_function(MPI_Op op, void *left, void *right, int count, MPI_Datatype type) {
    if (op->cxx_function)
        ((cxx_intercept *)(hls_mpi_function *)op->function)(left, right, &count, &type,
                                                            op->cxx_function);
    else if (op->adapter)
        op->adapter((hls_mpi_function *)op->function, left, right, &count, &type);
    else
        op->function(left, right, &count, &type);
}

// A user's function counts in an int.
void reducer_apply(const struct reducer *reducer, void *left, void *right, size_t count) {
    if (reducer->kernel) {
        reducer->kernel(right, left, right, count);
        return;
    }
    for (size_t done = 0; done < count; done += INT_MAX) {
        ptrdiff_t offset = (ptrdiff_t)done * reducer->type->extent;
        call_function(reducer->op, (char *)left + offset, (char *)right + offset,
                      (int)MIN(count - done, INT_MAX), reducer->type);
    }
}

void op_release(MPI_Op op) {
    if (object_release(&op->object))
        object_free(&op->object);
}

void hls_mpi_adapt_op(MPI_Op op, hls_mpi_op_adapter *adapter) {
    op->adapter = adapter;
}

void ompi_op_set_cxx_callback(MPI_Op op, MPI_User_function *function) {
    op->cxx_function = function;
}

DEFINE_CALL(Op_create, function, commutes, op) {
    *op = hls_allocate(1, sizeof **op);
    **op = (struct ompi_op_t){NEW_OBJECT(OBJECT_OP), .commutes = commutes, .function = function};
    return MPI_SUCCESS;
}

DEFINE_CALL(Op_free, op) {
    if ((*op)->object.predefined)
        return mpi_error(MPI_ERR_OP, "a predefined operation cannot be freed");
    op_release(*op);
    return give(op, MPI_OP_NULL);
}

DEFINE_CALL(Op_commutative, op, commutes) {
    return give(commutes, op->commutes);
}

DEFINE_CALL(Reduce_local, left, right, count, type, op) {
    struct reducer reducer;
    int error = check_buffer(left, count, type)
                    ?: check_buffer(right, count, type) ?: reducer_prepare(&reducer, op, type);
    if (!error && count > 0 && (left == MPI_IN_PLACE || right == MPI_IN_PLACE || left == right))
        error = mpi_error(MPI_ERR_BUFFER, "a local reduction needs two buffers");
    if (error || count == 0)
        return error;
    struct span output = span_of(right, count, type);
    ANNOUNCE_WRITE(&output, self.index);
    reducer_apply(&reducer, (void *)left, right, count);
    return MPI_SUCCESS;
}
