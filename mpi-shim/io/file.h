// SPDX-License-Identifier: LGPL-3.0-or-later
// Files. Each member has a descriptor of its own, and keeps no data between
// calls. An access is thus over when the call that starts it returns, whatever its kind.
#pragma once

#include "mpi-shim/io/view.h"
#include "mpi-shim/object/comm.h"
#include "runtime/export.h"

#include <pthread.h>
#include <stdatomic.h>

// What the members on a node share, in keyed memory.
struct file_on_node {
    // Relaxed: it publishes no data, and collectives order its uses where they must be ordered.
    HLS_APART _Atomic MPI_Offset pointer;
    _Atomic uint64_t meeting; // See meeting.c.
    pthread_rwlock_t lock;    // For atomic mode. Zeroed memory is an unlocked one in glibc.
};

// Pointers count bytes of the view's stream.
struct ompi_file_t {
    struct object object;
    MPI_Comm comm; // A private duplicate.
    struct file_on_node *on_node;
    MPI_Win pointer_window; // On the leader's pointer if the members span nodes, or else NULL.
    int descriptor;
    int mode;
    char *path; // Absolute, since the rank may change its directory.
    bool atomic;
    struct view view;
    bool merges;         // The members' views suit merge.h.
    MPI_Offset mean_run; // Of the own view, in bytes.
    uint64_t meetings;   // How often members_meet_soon has been called.
    MPI_Offset pointer;
    int split_kind; // The `enum access_kind` of the split collective in progress, or 0.
    size_t split_bytes;
    MPI_Errhandler errhandler;
    MPI_Info info;
};

static inline int check_file(MPI_File file) {
    return object_is(file, OBJECT_FILE) ? MPI_SUCCESS
                                        : mpi_error(MPI_ERR_FILE, "the file is null or closed");
}

int check_readable(MPI_File file);
int check_writable(MPI_File file);
int check_seekable(MPI_File file);
int check_no_split(MPI_File file);

// Moves the shared pointer on, and returns where it was.
MPI_Offset advance_shared_pointer(MPI_File file, MPI_Offset bytes);

// The leader acts for all in collective calls. It is the last member, where a scan ends.
static inline int file_leader(MPI_File file) {
    return file->comm->size - 1;
}

static inline bool leads_file(MPI_File file) {
    return file->comm->rank == file_leader(file);
}

// A barrier after which every member fails if one had an `error` or, for the second, if they
// differ in `value`.
int agree(MPI_Comm comm, int error);
int agree_on(MPI_Comm comm, int error, MPI_Offset value, const char *name);

// The class for an errno, with a cause like "cannot open data.bin: Permission denied".
int system_error(int number, const char *verb, const char *path) __attribute__((cold));

int file_size(MPI_File file, MPI_Offset *size);

// The handler of a valid file, and otherwise that of MPI_FILE_NULL.
MPI_Errhandler *file_errhandler(MPI_File file);

// Invokes that handler unless `error` is 0, and returns `error`.
int file_result(MPI_File file, int error);
