// SPDX-License-Identifier: LGPL-3.0-or-later
// One-sided communication. Ranks of a node share an address space, so an operation is a plain copy
// that is over when its call returns, and the synchronisation calls only have to order those
// copies. For a target on another node, see order.h.
#pragma once

#include "mpi-shim/attribute/attribute.h"
#include "mpi-shim/p2p/message.h"
#include "mpi-shim/rma/held_locks.h"
#include "runtime/job/job.h"

#include <pthread.h>
#include <stdatomic.h>

struct region {
    char *base;
    MPI_Aint size;
};

// What one member shows the others. The members on a node keep these in keyed memory.
struct exposure {
    HLS_APART struct region memory;
    int unit;

    // Apart from the above, which every operation reads.
    HLS_APART _Atomic int lock_holders; // The number of shared holders, or -1 for an exclusive one.
    _Atomic int lock_waiters;
    _Atomic int exclusive_holder; // Its world rank, for a deadlock report.
    pthread_mutex_t guard;        // Makes accumulates atomic, and protects the next two.
    void *attached;               // For a dynamic window, a tsearch tree of its regions.
    size_t empty_attachments;     // Those are only counted.
};

struct ompi_win_t {
    struct object object;
    MPI_Comm comm;              // A private duplicate.
    struct exposure *exposures; // By member or, if the window spans nodes, by index.
    int exposure_count;
    struct orders *orders; // Both are NULL unless it spans nodes.
    struct service *service;
    int flavor;
    struct region owned; // What MPI_Win_free releases.

    bool fenced;
    enum held_lock lock_on_all;
    int lock_count;
    int inner_lock_count; // Shared ones inside MPI_Win_lock_all, which has taken them already.
    struct held_locks locks;
    MPI_Group targets; // Of MPI_Win_start while its epoch is open, and otherwise NULL.
    MPI_Group origins; // Likewise, of MPI_Win_post.
    int origins_done;
    bool had_targets; // In the last epoch that MPI_Win_complete ended.

    MPI_Errhandler errhandler;
    MPI_Info info;
    struct attributes *attributes;
    char name[MPI_MAX_OBJECT_NAME];
};

enum window_tag {
    TAG_POSTED,
    TAG_COMPLETED,
    TAG_ORDER,
    TAG_DATA,
    TAG_GRANTED,
};

static inline struct route window_route(MPI_Win window, int peer, enum window_tag tag) {
    return (struct route){window->comm, CONTEXT_USER, peer, tag};
}

static inline bool window_spans_nodes(MPI_Win window) {
    return __builtin_expect(window->orders != NULL, false);
}

// NULL for a member on another node.
static inline struct exposure *exposure_of(MPI_Win window, int member) {
    if (!window_spans_nodes(window))
        return &window->exposures[member];
    int index = hls_index_of(group_world_rank(window->comm->group, member));
    return index == HLS_NO_INDEX ? NULL : &window->exposures[index];
}

static inline struct exposure *own_exposure(MPI_Win window) {
    return &window->exposures[window_spans_nodes(window) ? self.index : window->comm->rank];
}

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

static inline struct owner window_as_owner(MPI_Win window) {
    return (struct owner){window, &window->attributes};
}

// Gives the value as C reads it. Returns false for any other keyval than MPI_WIN_BASE and its kin.
bool window_predefined_attribute(MPI_Win window, int keyval, void **value);
