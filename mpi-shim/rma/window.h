// SPDX-License-Identifier: LGPL-3.0-or-later
// One-sided communication. Ranks share an address space, so an operation is a plain copy that is
// over when its call returns, and the synchronisation calls only have to order those copies.
#pragma once

#include "mpi-shim/communicator/comm.h"
#include "runtime/export.h"

#include <pthread.h>
#include <stdatomic.h>

#pragma GCC visibility push(hidden)

struct region {
    char *base;
    MPI_Aint size;
};

// What one member shows the others. The members on a node keep these in a commons.
struct exposure {
    HLS_APART struct region memory;
    int unit;

    // Apart from the above, which every operation reads.
    HLS_APART _Atomic int lock_holders; // The number of shared holders, or -1 for an exclusive one.
    _Atomic int lock_waiters;
    pthread_mutex_t guard;   // Makes accumulates atomic, and protects the next two.
    struct region *attached; // For a dynamic window, in order of address.
    size_t attached_count;
};

enum held_lock {
    HELD_NONE,
    HELD_SHARED,
    HELD_EXCLUSIVE,
    HELD_UNCHECKED, // Under MPI_MODE_NOCHECK, which takes no lock.
};

// The members named to MPI_Win_start or MPI_Win_post.
struct partners {
    bool open;
    int count;
    int *ranks; // Ascending.
};

struct ompi_win_t {
    struct object object;
    MPI_Comm comm; // A private duplicate.
    struct exposure *exposures;
    int flavor;
    struct region owned; // What MPI_Win_free releases.

    bool fenced;
    enum held_lock lock_on_all;
    int lock_count;
    uint8_t *locks; // An enum held_lock per member, from the first MPI_Win_lock on.
    struct partners targets;
    struct partners origins;
    int origins_done;

    MPI_Errhandler errhandler;
    MPI_Info info;
    struct attributes *attributes;
    char name[MPI_MAX_OBJECT_NAME];
};

static inline int check_window(MPI_Win window) {
    return object_is(window, OBJECT_WINDOW) ? MPI_SUCCESS
                                            : mpi_error(MPI_ERR_WIN, "the window is null or freed");
}

static inline int check_window_size(MPI_Aint size) {
    return size >= 0 ? MPI_SUCCESS : mpi_error(MPI_ERR_SIZE, "size %td is negative", size);
}

// Invokes the window's error handler, or MPI_COMM_WORLD's if `window` is not valid, and returns
// `error`.
int window_raise(MPI_Win window, int error) __attribute__((cold));

static inline int window_result(MPI_Win window, int error) {
    return error ? window_raise(window, error) : MPI_SUCCESS;
}

static inline struct attributes **window_attributes(MPI_Win window) {
    return &window->attributes;
}

// Gives the value as C reads it. Returns false for any other keyval than MPI_WIN_BASE and its kin.
bool window_predefined_attribute(MPI_Win window, int keyval, void **value);

#pragma GCC visibility pop
