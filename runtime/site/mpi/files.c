// SPDX-License-Identifier: LGPL-3.0-or-later
// Those that start to read or write are in messages.c.
#include "runtime/site/mpi/files.h"

#include "runtime/job/tree.h"
#include "runtime/site/mpi/requests.h"

#include <stdlib.h>

// Files have no attributes.
struct open_file {
    MPI_File handle;
    struct party *party;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *open_files;

static int compare_handles(const void *left, const void *right) {
    return HLS_COMPARE((uintptr_t)((const struct open_file *)left)->handle,
                       (uintptr_t)((const struct open_file *)right)->handle);
}

static struct open_file *find_file(MPI_File handle, bool removes) {
    pthread_mutex_lock(&lock);
    struct open_file *file =
        hls_find(&(struct open_file){.handle = handle}, &open_files, compare_handles);
    if (file && removes)
        tdelete(file, &open_files, compare_handles);
    pthread_mutex_unlock(&lock);
    return file;
}

static void keep_file(MPI_File handle, struct party *party) {
    HLS_OWN_BLOCKS;
    struct open_file *file = hls_allocate(1, sizeof *file);
    *file = (struct open_file){handle, party};
    pthread_mutex_lock(&lock);
    hls_insert(file, &open_files, compare_handles);
    pthread_mutex_unlock(&lock);
}

void enter_file_collective(MPI_File file) {
    const struct open_file *known = find_file(file, false);
    if (known) {
        take_seat(known->party->seat);
        await_launches_before(known->party);
    }
}

INTERCEPT(File_open, (MPI_Comm comm, const char *path, int mode, MPI_Info info, MPI_File *file),
          (comm, path, mode, info, file)) {
    pass_collective(comm, "MPI_File_open");
    struct party *party = party_of(comm) ? duplicate_party(party_of(comm)) : NULL;
    int error = real_File_open(comm, path, mode, info, file);
    if (party && !error)
        keep_file(*file, party);
    else if (party)
        release_party(party);
    return error;
}

// The handle is forgotten first, since another thread may get it as soon as it is closed.
INTERCEPT(File_close, (MPI_File * file), (file)) {
    MPI_File handle = file ? *file : NULL;
    enter_file_collective(handle);
    struct open_file *known = find_file(handle, true);
    if (known)
        release_party(known->party);
    free(known);
    return real_File_close(file);
}

ON_FILE(File_sync, (MPI_File file), (file))
ON_FILE(File_preallocate, (MPI_File file, MPI_Offset size), (file, size))
ON_FILE(File_set_size, (MPI_File file, MPI_Offset size), (file, size))
ON_FILE(File_set_info, (MPI_File file, MPI_Info info), (file, info))
ON_FILE(File_set_atomicity, (MPI_File file, int is_atomic), (file, is_atomic))
ON_FILE(File_seek_shared, (MPI_File file, MPI_Offset place, int whence), (file, place, whence))
ON_FILE(File_set_view,
        (MPI_File file, MPI_Offset place, MPI_Datatype unit, MPI_Datatype type,
         const char *representation, MPI_Info info),
        (file, place, unit, type, representation, info))

#define ENDS(how)                                                                           \
    ON_FILE(File_read_##how##_end, (MPI_File file, void *output, MPI_Status *status),       \
            (file, output, status))                                                         \
    ON_FILE(File_write_##how##_end, (MPI_File file, const void *input, MPI_Status *status), \
            (file, input, status))
ENDS(all)
ENDS(ordered)
ENDS(at_all)
