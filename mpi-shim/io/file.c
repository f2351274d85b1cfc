// SPDX-License-Identifier: LGPL-3.0-or-later
// An open file's size, consistency, hints and group.
#include "mpi-shim/io/file.h"

#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/info.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

PREDEFINED_STORAGE(ompi_predefined_file_t, struct object, 1536);

struct ompi_predefined_file_t ompi_mpi_file_null = {.value = PREDEFINED_OBJECT(OBJECT_NULL, 0)};

FORTRAN_CONVERSIONS(File, MPI_File, OBJECT_FILE, MPI_FILE_NULL)

int file_size(MPI_File file, MPI_Offset *size) {
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return system_error(errno, "examine", file->path);
    *size = status.st_size;
    return MPI_SUCCESS;
}

DEFINE_CALL(File_get_size, file, size) {
    return file_size(file, size);
}

// Both return an errno.
static int truncate_to(int descriptor, MPI_Offset size) {
    return ftruncate(descriptor, size) == 0 ? 0 : errno;
}

static int allocate_to(int descriptor, MPI_Offset size) {
    return size > 0 ? posix_fallocate(descriptor, 0, size) : 0;
}

// The change falls between two barriers, so after every earlier access and before every later one.
static int resize(MPI_File file, MPI_Offset size, int (*change)(int, MPI_Offset)) {
    int error = size < 0 ? mpi_error(MPI_ERR_ARG, "size %lld is negative", size) : MPI_SUCCESS;
    error = error ?: check_seekable(file) ?: check_writable(file) ?: check_no_split(file);
    error = agree_on(file->comm, error, size, "size");
    if (error)
        return error;
    int number = leads_file(file) ? change(file->descriptor, size) : 0;
    return agree(file->comm, number ? system_error(number, "resize", file->path) : MPI_SUCCESS);
}

DEFINE_CALL(File_set_size, file, size) {
    return resize(file, size, truncate_to);
}

DEFINE_CALL(File_preallocate, file, size) {
    return resize(file, size, allocate_to);
}

static int flush(MPI_File file) {
    // EINVAL is the answer of devices that store nothing, such as /dev/null.
    if (file->mode & MPI_MODE_RDONLY || fsync(file->descriptor) == 0 || errno == EINVAL)
        return MPI_SUCCESS;
    return system_error(errno, "synchronise", file->path);
}

DEFINE_CALL(File_sync, file) {
    return agree(file->comm, check_no_split(file) ?: flush(file));
}

DEFINE_CALL(File_set_atomicity, file, flag) {
    bool atomic = flag;
    int error = agree_on(file->comm, MPI_SUCCESS, atomic, "atomicity");
    if (!error)
        file->atomic = atomic;
    return error;
}

DEFINE_CALL(File_get_atomicity, file, flag) {
    return give(flag, file->atomic);
}

DEFINE_CALL(File_get_amode, file, mode) {
    return give(mode, file->mode);
}

DEFINE_CALL(File_get_group, file, group) {
    return PMPI_Comm_group(file->comm, group);
}

DEFINE_CALL(File_set_info, file, info) {
    info_update(&file->info, info);
    return MPI_SUCCESS;
}

DEFINE_CALL(File_get_info, file, info) {
    return give(info, info_duplicate(file->info));
}
