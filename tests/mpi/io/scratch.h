// SPDX-License-Identifier: GPL-3.0-or-later
// What the tests of files share.
#pragma once

#include "tests/mpi/p2p/world.h"

#include <fcntl.h>
#include <unistd.h>

#define SCRATCH "scratch"

// An empty file on all ranks, whose errors end the job.
static inline MPI_File open_scratch(void) {
    MPI_File file;
    int mode = MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_DELETE_ON_CLOSE;
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK_EQUAL(MPI_SUCCESS, MPI_File_open(MPI_COMM_WORLD, SCRATCH, mode, MPI_INFO_NULL, &file));
    MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
    return file;
}

static inline void settle(MPI_File file) {
    MPI_File_sync(file);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_sync(file);
}

// Reads the file's first bytes without MPI, and returns how many there were.
static inline ssize_t read_directly(void *buffer, size_t capacity) {
    int descriptor = open(SCRATCH, O_RDONLY);
    ssize_t bytes = read(descriptor, buffer, capacity);
    close(descriptor);
    return bytes;
}

// The thread's reads ("syscr:") or writes ("syscw:") so far, or 0 if the kernel keeps no count.
static inline long system_calls(const char *kind) {
    char text[256] = "";
    int descriptor = open("/proc/thread-self/io", O_RDONLY);
    const char *field = read(descriptor, text, sizeof text - 1) > 0 ? strstr(text, kind) : NULL;
    close(descriptor);
    return field ? strtol(field + strlen(kind), NULL, 10) : 0;
}

// Takes over `filetype`, which need not be committed.
static inline void set_view(MPI_File file, MPI_Offset displacement, MPI_Datatype etype,
                            MPI_Datatype filetype, const char *representation) {
    MPI_Type_commit(&filetype);
    MPI_File_set_view(file, displacement, etype, filetype, representation, MPI_INFO_NULL);
    MPI_Type_free(&filetype);
}

// One `type` in every `period` bytes.
static inline MPI_Datatype spaced(MPI_Datatype type, size_t period) {
    MPI_Datatype result;
    MPI_Type_create_resized(type, 0, (MPI_Aint)period, &result);
    MPI_Type_commit(&result);
    return result;
}

static inline MPI_Offset query(int (*get)(MPI_File, MPI_Offset *), MPI_File file) {
    MPI_Offset value = -1;
    CHECK_EQUAL(MPI_SUCCESS, get(file, &value));
    return value;
}
