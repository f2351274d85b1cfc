// SPDX-License-Identifier: LGPL-3.0-or-later
// How calls on files fail: checks, error classes, agreement between members, and handlers.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/io/file.h"
#include "mpi-shim/object/errhandler.h"

#include <errno.h>
#include <string.h>

int check_readable(MPI_File file) {
    if (file->mode & MPI_MODE_WRONLY)
        return mpi_error(MPI_ERR_ACCESS, "%s was opened with MPI_MODE_WRONLY", file->path);
    return MPI_SUCCESS;
}

int check_writable(MPI_File file) {
    if (file->mode & MPI_MODE_RDONLY)
        return mpi_error(MPI_ERR_READ_ONLY, "%s was opened with MPI_MODE_RDONLY", file->path);
    return MPI_SUCCESS;
}

int check_seekable(MPI_File file) {
    if (file->mode & MPI_MODE_SEQUENTIAL)
        return mpi_error(MPI_ERR_UNSUPPORTED_OPERATION,
                         "MPI_MODE_SEQUENTIAL allows only shared and ordered accesses to %s",
                         file->path);
    return MPI_SUCCESS;
}

int check_no_split(MPI_File file) {
    if (file->split_kind)
        return mpi_error(MPI_ERR_IO, "a split collective access is in progress; end it first");
    return MPI_SUCCESS;
}

int agree_on(MPI_Comm comm, int error, MPI_Offset value, const char *name) {
    int64_t highest[] = {error, value, ~value};
    PMPI_Allreduce(MPI_IN_PLACE, highest, 3, MPI_INT64_T, MPI_MAX, comm);
    if (highest[0])
        return error ?: mpi_error((int)highest[0], "the call failed on another rank");
    if (highest[1] != ~highest[2])
        return mpi_error(MPI_ERR_NOT_SAME, "the ranks differ in the %s", name);
    return MPI_SUCCESS;
}

int agree(MPI_Comm comm, int error) {
    return agree_on(comm, error, 0, "");
}

static int class_of_errno(int number) {
    switch (number) {
    case ENOENT:
        return MPI_ERR_NO_SUCH_FILE;
    case EEXIST:
        return MPI_ERR_FILE_EXISTS;
    case EACCES:
    case EPERM:
        return MPI_ERR_ACCESS;
    case EISDIR:
    case ELOOP:
    case ENAMETOOLONG:
    case ENOTDIR:
        return MPI_ERR_BAD_FILE;
    case EBUSY:
    case ETXTBSY:
        return MPI_ERR_FILE_IN_USE;
    case ENOSPC:
        return MPI_ERR_NO_SPACE;
    case EDQUOT:
        return MPI_ERR_QUOTA;
    case EROFS:
        return MPI_ERR_READ_ONLY;
    default:
        return MPI_ERR_IO;
    }
}

int system_error(int number, const char *verb, const char *path) {
    return mpi_error(class_of_errno(number), "cannot %s %s: %s", verb, path, strerror(number));
}

MPI_Errhandler *file_errhandler(MPI_File file) {
    static MPI_Errhandler of_null = MPI_ERRORS_RETURN;
    return object_is(file, OBJECT_FILE) ? &file->errhandler : &of_null;
}

int file_result(MPI_File file, int error) {
    if (!error)
        return MPI_SUCCESS;
    MPI_File handle = object_is(file, OBJECT_FILE) ? file : MPI_FILE_NULL;
    return errhandler_invoke(*file_errhandler(handle), handle, error);
}

static int check_file_or_null(MPI_File file) {
    return file == MPI_FILE_NULL ? MPI_SUCCESS : check_file(file);
}

ERRHANDLER_CALLS(File, OBJECT_FILE, file_errhandler(handle))
