// SPDX-License-Identifier: GPL-3.0-or-later
// The start that the point-to-point and one-sided tests share.
#pragma once

#include "tests/check.h"

#include <mpi.h>
#include <string.h>

static int rank, size, left, right;

static inline void start_world(int thread_level) {
    int provided;
    MPI_Init_thread(NULL, NULL, thread_level, &provided);
    CHECK(provided >= thread_level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;
}

static inline int is_on_one_node(void) {
    MPI_Comm node;
    int node_size;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &node_size);
    MPI_Comm_free(&node);
    return node_size == size;
}

static inline int count_of(const MPI_Status *status, MPI_Datatype type) {
    int count;
    MPI_Get_count(status, type, &count);
    return count;
}

static inline int class_of(int error) {
    int class;
    MPI_Error_class(error, &class);
    return class;
}

static inline unsigned char pattern_byte(size_t index, unsigned seed) {
    return (unsigned char)(index * 7 + (index >> 8) * 13 + (index >> 16) + seed);
}

static inline void fill_pattern(unsigned char *bytes, size_t count, unsigned seed) {
    for (size_t i = 0; i < count; i++)
        bytes[i] = pattern_byte(i, seed);
}

static inline void check_pattern(const unsigned char *bytes, size_t count, unsigned seed) {
    for (size_t i = 0; i < count; i++)
        CHECK_EQUAL(pattern_byte(i, seed), bytes[i]);
}
