// SPDX-License-Identifier: LGPL-3.0-or-later
// Opening, closing and deleting files.
#include "mpi-shim/collective/team.h"
#include "mpi-shim/communicator/life.h"
#include "mpi-shim/core/entry.h"
#include "mpi-shim/io/file.h"
#include "mpi-shim/object/errhandler.h"
#include "mpi-shim/object/info.h"
#include "runtime/job/memory.h"
#include "runtime/transport/keyed-memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DIRECTION_MODES = MPI_MODE_RDONLY | MPI_MODE_WRONLY | MPI_MODE_RDWR,
    ALL_MODES = DIRECTION_MODES | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE |
                MPI_MODE_UNIQUE_OPEN | MPI_MODE_APPEND | MPI_MODE_SEQUENTIAL,
};

static int check_mode(int mode) {
    if (mode & ~ALL_MODES)
        return mpi_error(MPI_ERR_AMODE, "access mode %#x has unknown bits", mode);
    if (__builtin_popcount(mode & DIRECTION_MODES) != 1)
        return mpi_error(MPI_ERR_AMODE, "give exactly one of MPI_MODE_RDONLY, _WRONLY and _RDWR");
    if (mode & MPI_MODE_RDONLY && mode & (MPI_MODE_CREATE | MPI_MODE_EXCL))
        return mpi_error(MPI_ERR_AMODE, "MPI_MODE_RDONLY excludes MPI_MODE_CREATE and _EXCL");
    if (mode & MPI_MODE_RDWR && mode & MPI_MODE_SEQUENTIAL)
        return mpi_error(MPI_ERR_AMODE, "MPI_MODE_RDWR excludes MPI_MODE_SEQUENTIAL");
    return MPI_SUCCESS;
}

// Other libraries let a prefix choose their driver. The kernel serves all of these alike.
static const char *without_driver(const char *name) {
    static const char prefixes[][8] = {"ufs:", "nfs:", "xfs:", "gpfs:", "lustre:", "panfs:"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return name + strlen(prefixes[i]);
    return name;
}

static char *absolute_path(const char *path) {
    char directory[PATH_MAX];
    if (path[0] == '/' || !getcwd(directory, sizeof directory))
        return hls_format("%s", path);
    return hls_format("%s/%s", directory, path);
}

static MPI_File create(MPI_Comm comm, const char *name, int mode, MPI_Info info) {
    MPI_File file = hls_allocate(1, sizeof *file);
    *file = (struct ompi_file_t){
        .object = NEW_OBJECT(OBJECT_FILE),
        .descriptor = -1,
        .mode = mode,
        .path = absolute_path(without_driver(name)),
        .view = view_of_bytes(),
        .errhandler = errhandler_retain(*file_errhandler(MPI_FILE_NULL)),
        .info = info_duplicate(info),
    };
    if (strlen(name) < MPI_MAX_INFO_VAL)
        info_set(&file->info, "filename", name);
    file->comm = comm_private_duplicate(comm);
    file->on_node =
        hls_keyed_memory_join(file->comm->context + CONTEXT_USER, sizeof *file->on_node);
    if (members_on_node(comm) < comm->size) {
        PMPI_Win_create((void *)&file->on_node->pointer, sizeof(MPI_Offset), 1, MPI_INFO_NULL,
                        file->comm, &file->pointer_window);
        PMPI_Win_lock_all(MPI_MODE_NOCHECK, file->pointer_window);
    }
    return file;
}

static void destroy(MPI_File file) {
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->pointer_window) {
        PMPI_Win_unlock_all(file->pointer_window);
        PMPI_Win_free(&file->pointer_window);
    }
    hls_keyed_memory_leave(file->comm->context + CONTEXT_USER, members_on_node(file->comm));
    PMPI_Comm_free(&file->comm);
    view_release(&file->view);
    errhandler_release(file->errhandler);
    info_release(file->info);
    free(file->path);
    object_retire(&file->object);
    object_free(&file->object);
}

static int open_descriptor(MPI_File file, const char *path) {
    int flags = file->mode & MPI_MODE_RDWR     ? O_RDWR
                : file->mode & MPI_MODE_WRONLY ? O_WRONLY
                                               : O_RDONLY;
    if (leads_file(file) && file->mode & MPI_MODE_CREATE)
        flags |= file->mode & MPI_MODE_EXCL ? O_CREAT | O_EXCL : O_CREAT;
    const char *octal = info_value(file->info, "file_perm");
    mode_t permissions = (octal ? strtoul(octal, NULL, 8) & ACCESSPERMS : 0) ?: DEFFILEMODE;
    file->descriptor = open(path, flags | O_CLOEXEC, permissions);
    struct stat status;
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0)
        return system_error(errno, "open", path);
    if (S_ISDIR(status.st_mode))
        return system_error(EISDIR, "open", path);
    if (file->mode & MPI_MODE_APPEND) {
        file->pointer = status.st_size;
        atomic_store_explicit(&file->on_node->pointer, status.st_size, memory_order_relaxed);
    }
    return MPI_SUCCESS;
}

// The leader goes first, since it may have to create the file.
static int open_on_all(MPI_File file, const char *path) {
    bool leader = leads_file(file);
    int error = agree(file->comm, leader ? open_descriptor(file, path) : MPI_SUCCESS);
    return error ?: agree(file->comm, leader ? MPI_SUCCESS : open_descriptor(file, path));
}

DEFINE_CALL(File_open, comm, name, mode, info, handle) {
    *handle = MPI_FILE_NULL;
    if (comm_is_inter(comm))
        return mpi_error(MPI_ERR_COMM, "a file needs an intracommunicator");
    int error = check_given(name) ?: check_mode(mode) ?: check_info(info);
    int verdict = agree_on(comm, error, mode, "access mode");
    if (error || verdict)
        return verdict;
    MPI_File file = create(comm, name, mode, info);
    error = open_on_all(file, without_driver(name));
    if (error)
        destroy(file);
    else
        *handle = file;
    return error;
}

static int delete_path(const char *path) {
    return unlink(path) == 0 ? MPI_SUCCESS : system_error(errno, "delete", path);
}

// Closing passes the data on to a network file system. Only MPI_File_sync waits for the disk.
static int close_on_all(MPI_File file) {
    int error = close(file->descriptor) == 0 ? 0 : system_error(errno, "close", file->path);
    file->descriptor = -1;
    error = agree(file->comm, error);
    if (!(file->mode & MPI_MODE_DELETE_ON_CLOSE))
        return error;
    // The file is gone already if another open of it was closed first.
    if (leads_file(file) && unlink(file->path) != 0 && errno != ENOENT)
        error = system_error(errno, "delete", file->path);
    return agree(file->comm, error);
}

DEFINE_CALL(File_close, handle) {
    MPI_File file = *handle;
    int error = check_no_split(file);
    if (error)
        return file_result(file, error);
    error = file_result(file, close_on_all(file));
    destroy(file);
    *handle = MPI_FILE_NULL;
    return error;
}

DEFINE_CALL(File_delete, name, info) {
    return delete_path(without_driver(name));
}
