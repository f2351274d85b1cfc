// SPDX-License-Identifier: LGPL-3.0-or-later
// The ways in which collectives' arguments lay blocks out in a buffer.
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

// What the entry points make of their arguments.
static inline struct buffer block_argument(const void *address, int count, MPI_Datatype type) {
    return (struct buffer){ONE_BLOCK, address, count, .type = type};
}

static inline struct buffer blocks_argument(const void *address, int count, MPI_Datatype type) {
    return (struct buffer){EQUAL_BLOCKS, address, count, .type = type};
}

static inline struct buffer shares_argument(const void *address, const int *counts,
                                            MPI_Datatype type) {
    return (struct buffer){LISTED_BLOCKS, address, .type = type, .counts = counts};
}

static inline struct buffer listed_argument(const void *address, const int *counts,
                                            const int *starts, MPI_Datatype type) {
    return (struct buffer){LISTED_BLOCKS, address, .type = type, .counts = counts,
                           .displacements = starts};
}

static inline struct buffer typed_argument(const void *address, const int *counts,
                                           const int *starts, const MPI_Datatype *types) {
    return (struct buffer){LISTED_BLOCKS, address, .counts = counts, .displacements = starts,
                           .types = types};
}

static inline struct buffer wide_argument(const void *address, const int *counts,
                                          const MPI_Aint *starts, const MPI_Datatype *types) {
    return (struct buffer){LISTED_BLOCKS, address, .counts = counts, .wide_displacements = starts,
                           .types = types};
}

// The user may free a type as soon as a non-blocking call returns.
void hold_type(struct collective *collective, MPI_Datatype type);

// A pointer would keep every caller's buffers in memory.
int describe_listed_blocks(struct collective *collective, struct blocks *blocks,
                           struct buffer listing, int count);

static inline int check_data(const void *address, int count, MPI_Datatype type) {
    if (address == MPI_IN_PLACE)
        return mpi_error(MPI_ERR_ARG, "MPI_IN_PLACE cannot stand for this buffer");
    return check_buffer(address, count, type);
}

// Checks the buffer and describes its `count` blocks.
static INLINED int describe_buffer(struct collective *collective, struct blocks *blocks,
                                   const struct buffer *buffer, int count) {
    if (buffer->arrangement == LISTED_BLOCKS)
        return describe_listed_blocks(collective, blocks, *buffer, count);
    int error = check_data(buffer->address, buffer->count, buffer->type);
    if (error)
        return error;
    if (collective->request && buffer->type->derived)
        hold_type(collective, buffer->type);
    blocks->first = span_of(buffer->address, buffer->count, buffer->type);
    blocks->step = buffer->arrangement == EQUAL_BLOCKS ? buffer->count * buffer->type->extent : 0;
    return MPI_SUCCESS;
}
