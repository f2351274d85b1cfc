// SPDX-License-Identifier: LGPL-3.0-or-later
// A collective as it was called, and the pieces of its buffers.
#pragma once

#include "runtime/site/mpi/parties.h"
#include "runtime/site/mpi/pieces.h"

enum kind {
    BCAST,
    GATHER,
    SCATTER,
    ALLGATHER,
    ALLTOALL,
    REDUCE, // This and those after it are reductions.
    ALLREDUCE,
    REDUCE_SCATTER,
    SCAN,
    EXSCAN,
};

// An array of the call's, whose items are int, or else MPI_Count or MPI_Aint.
struct numbers {
    const void *items;
    size_t item_size;
};

#define NUMBERS(array) \
    { array, sizeof *(array) }

struct call {
    const char *name;
    enum kind kind;
    // These describe the output. It has a block for each peer in a gather and an all-to-all.
    MPI_Count count; // Of a block, unless there are `counts`.
    MPI_Datatype type;
    struct numbers counts;
    struct numbers places;
    const MPI_Datatype *types; // Then the places are in bytes.
    int root;
    MPI_Op op;
    MPI_Comm comm;
    bool blocks;
};

// Neighbours that are dense are joined.
struct operand {
    struct piece *pieces; // NULL unless they are HLS data. The owner frees them.
    int count;
    char *first; // These two are as in a piece.
    size_t span;
    bool is_mixed; // It has private memory besides.
};

// The part of the output that comes from one peer.
struct piece block_of(const struct call *call, char *address, int peer);

// What the call writes for this member. For the root of a broadcast, what it would.
struct operand output_of(const struct call *call, const struct party *party, void *address);

// What a reduction reads of this member.
struct operand input_of(const struct call *call, const struct party *party, const void *address);

bool is_root(const struct call *call, const struct party *party);

// Lets the pieces outlast the caller's datatypes, and ends that.
void hold_types(struct operand *operand);
void release_types(struct operand *operand);

void copy_operand(const struct operand *operand, ptrdiff_t from, ptrdiff_t to);
