// SPDX-License-Identifier: LGPL-3.0-or-later
// The four ways in which collectives' arguments lay blocks out in a buffer.
#pragma once

#include "mpi-shim/collective/collective.h"

enum arrangement {
    ONE_BLOCK,
    EQUAL_BLOCKS,
    LISTED_BLOCKS,
};

struct buffer {
    enum arrangement arrangement;
    const void *address;
    int count;
    MPI_Datatype type;
    const int *counts;
    const int *displacements; // In bytes if each block has its own type.
    const MPI_Aint *wide_displacements;
    const MPI_Datatype *types;
};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these are declarations.
#define BLOCK(constant, name) constant void *name, int name##_count, MPI_Datatype name##_type
#define BLOCKS(constant, name) \
    constant void *name, const int name##_counts[], const int name##_starts[], \
    MPI_Datatype name##_type
#define TYPED_BLOCKS(constant, name, Start) \
    constant void *name, const int name##_counts[], const Start name##_starts[], \
    const MPI_Datatype name##_types[]
// NOLINTEND(bugprone-macro-parentheses)

#define ONE(name) ((struct buffer){ONE_BLOCK, name, name##_count, .type = name##_type})
#define EQUAL(name) ((struct buffer){EQUAL_BLOCKS, name, name##_count, .type = name##_type})
#define LISTED(name) ((struct buffer){LISTED_BLOCKS, name, .type = name##_type, \
                                      .counts = name##_counts, .displacements = name##_starts})
#define TYPED(name, field) ((struct buffer){LISTED_BLOCKS, name, .counts = name##_counts, \
                                             .field = name##_starts, .types = name##_types})
// clang-format on

// The user may free a type as soon as a non-blocking call returns.
void hold_type(struct collective *collective, MPI_Datatype type);

int describe_listed_blocks(struct collective *collective, struct blocks *blocks,
                           const struct buffer *listing, int count);

static inline int check_data(const void *address, int count, MPI_Datatype type) {
    if (address == MPI_IN_PLACE)
        return mpi_error(MPI_ERR_ARG, "MPI_IN_PLACE cannot stand for this buffer");
    return check_buffer(address, count, type);
}

// Checks the buffer and describes its `count` blocks.
static inline int describe_buffer(struct collective *collective, struct blocks *blocks,
                                  const struct buffer *buffer, int count) {
    if (buffer->arrangement == LISTED_BLOCKS)
        return describe_listed_blocks(collective, blocks, buffer, count);
    int error = check_data(buffer->address, buffer->count, buffer->type);
    if (error)
        return error;
    if (collective->request && buffer->type->derived)
        hold_type(collective, buffer->type);
    blocks->first = span_of(buffer->address, buffer->count, buffer->type);
    blocks->step = buffer->arrangement == EQUAL_BLOCKS ? buffer->count * buffer->type->extent : 0;
    return MPI_SUCCESS;
}
