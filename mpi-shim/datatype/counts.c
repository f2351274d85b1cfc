// SPDX-License-Identifier: LGPL-3.0-or-later
// Converts between a status's bytes and counts of items or of basic elements.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/datatype/derived.h"

#include <limits.h>
#include <sys/param.h>

// Walks through an item until either limit is reached.
struct tally {
    size_t bytes_left;
    size_t elements_left;
};

static bool take(void *context, MPI_Datatype basic, size_t count) {
    struct tally *tally = context;
    size_t taken = MIN(count, MIN(tally->elements_left, tally->bytes_left / basic->size));
    tally->bytes_left -= taken * basic->size;
    tally->elements_left -= taken;
    return taken < count;
}

static MPI_Count elements_in(size_t bytes, MPI_Datatype type) {
    if (type->size == 0)
        return 0;
    struct tally tally = {bytes % type->size, SIZE_MAX};
    visit_signature(type, 1, take, &tally);
    if (tally.bytes_left > 0)
        return MPI_UNDEFINED;
    size_t elements = bytes / type->size * type->elements + (SIZE_MAX - tally.elements_left);
    return (MPI_Count)elements;
}

static size_t bytes_in(size_t elements, MPI_Datatype type) {
    if (type->size == 0)
        return 0;
    struct tally tally = {SIZE_MAX, elements % type->elements};
    visit_signature(type, 1, take, &tally);
    return elements / type->elements * type->size + (SIZE_MAX - tally.bytes_left);
}

static MPI_Count items_in(size_t bytes, MPI_Datatype type) {
    if (type->size == 0)
        return 0;
    return bytes % type->size == 0 ? (MPI_Count)(bytes / type->size) : MPI_UNDEFINED;
}

static int as_int(MPI_Count count) {
    return count <= INT_MAX ? (int)count : MPI_UNDEFINED;
}

DEFINE_CALL(Get_count, status, type, count) {
    return give(count, as_int(items_in(status->_ucount, type)));
}

DEFINE_CALL(Get_elements, status, type, count) {
    return give(count, as_int(elements_in(status->_ucount, type)));
}

DEFINE_CALL(Get_elements_x, status, type, count) {
    return give(count, elements_in(status->_ucount, type));
}

DEFINE_CALL(Status_set_elements_x, status, type, count) {
    int error = check_count(count);
    if (!error && status != MPI_STATUS_IGNORE)
        status->_ucount = bytes_in(count, type);
    return error;
}
