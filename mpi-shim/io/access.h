// SPDX-License-Identifier: LGPL-3.0-or-later
// One read or write, as the user asked for it.
#pragma once

#include "mpi-shim/io/file.h"

// A direction, a way to find the position, and perhaps COLLECTIVE.
enum access_kind {
    READ = 1 << 0,
    WRITE = 1 << 1,
    AT_OFFSET = 1 << 2,
    AT_OWN_POINTER = 1 << 3,
    AT_SHARED_POINTER = 1 << 4, // When collective, in the order of the ranks.
    COLLECTIVE = 1 << 5,
};

struct access {
    int kind;
    MPI_File file;
    struct items items;
    MPI_Offset offset;
    bool is_awaited; // The other members are merging, and this one has yet to take part.
};

// The bodies of the calls.
int access_now(struct access access, MPI_Status *status);
int access_start(struct access access, MPI_Request *request);
int access_begin(struct access access);
int access_end(int kind, MPI_File file, MPI_Status *status);
