// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "mpi-shim/attribute/attribute.h"

// Bounds that were set, and so are inherited by the types built from this one.
enum set_bound {
    LOWER_BOUND_SET = 1,
    UPPER_BOUND_SET = 2,
};

// The layout of one element follows it in memory.
struct ompi_datatype_t {
    struct object object;
    bool committed;
    bool dense; // One element is `size` consecutive bytes from `true_lower_bound` on, in order.
    uint8_t set_bounds;
    uint8_t alignment;
    size_t size;
    ptrdiff_t lower_bound;
    ptrdiff_t extent;
    ptrdiff_t true_lower_bound;
    ptrdiff_t true_extent;
    size_t elements;         // Basic ones.
    int basic;               // The Fortran handle of the one predefined type in it, or else 0.
    struct derived *derived; // NULL for a predefined type.
};

static inline int check_any_type(MPI_Datatype type) {
    return object_is(type, OBJECT_DATATYPE)
               ? MPI_SUCCESS
               : mpi_error(MPI_ERR_TYPE, "the datatype is null or freed");
}

// The type must be committed.
static inline int check_type(MPI_Datatype type) {
    int error = check_any_type(type);
    return error || type->committed ? error
                                    : mpi_error(MPI_ERR_TYPE, "the datatype is not committed");
}

// NULL is MPI_BOTTOM, which only a type made of absolute addresses can use.
static inline int check_buffer(const void *buffer, int count, MPI_Datatype type) {
    int error = check_count(count) ?: check_type(type);
    if (!error && !buffer && count > 0 && type->size > 0 && type->true_lower_bound == 0)
        return mpi_error(MPI_ERR_BUFFER, "the buffer is NULL");
    return error;
}

// A buffer as the user names it.
struct items {
    const void *address;
    int count;
    MPI_Datatype type;
};

static inline struct items items_argument(const void *address, int count, MPI_Datatype type) {
    return (struct items){address, count, type};
}

static inline int check_items(struct items items) {
    return check_buffer(items.address, items.count, items.type);
}

// An operation that outlives its call holds its types with object_retain and this.
void type_release(MPI_Datatype type);

struct owner type_as_owner(MPI_Datatype type);
