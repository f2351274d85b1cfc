// SPDX-License-Identifier: LGPL-3.0-or-later
// Moving and reading the individual and the shared pointer.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/io/file.h"

// Moves `position` on success alone.
static int seek(MPI_File file, MPI_Offset offset, int whence, MPI_Offset *position) {
    MPI_Offset origin = 0;
    if (whence == MPI_SEEK_CUR) {
        origin = *position / file->view.unit;
    } else if (whence == MPI_SEEK_END) {
        MPI_Offset size;
        int error = file_size(file, &size);
        if (error)
            return error;
        origin = view_end(&file->view, size);
    } else if (whence != MPI_SEEK_SET) {
        return mpi_error(MPI_ERR_ARG, "whence %d is not MPI_SEEK_SET, _CUR or _END", whence);
    }
    if (__builtin_add_overflow(origin, offset, &origin))
        return mpi_error(MPI_ERR_ARG, "offset %lld is too large", offset);
    return view_position(&file->view, origin, position);
}

DEFINE_CALL(File_seek, file, offset, whence) {
    return check_seekable(file) ?: seek(file, offset, whence, &file->pointer);
}

DEFINE_CALL(File_get_position, file, offset) {
    return check_seekable(file) ?: give(offset, file->pointer / file->view.unit);
}

MPI_Offset advance_shared_pointer(MPI_File file, MPI_Offset bytes) {
    if (!file->pointer_window)
        return atomic_fetch_add_explicit(&file->on_node->pointer, bytes, memory_order_relaxed);
    MPI_Offset position;
    PMPI_Fetch_and_op(&bytes, &position, MPI_OFFSET, file_leader(file), 0, MPI_SUM,
                      file->pointer_window);
    PMPI_Win_flush(file_leader(file), file->pointer_window);
    return position;
}

DEFINE_CALL(File_seek_shared, file, offset, whence) {
    int error = agree_on(file->comm, check_seekable(file), offset, "offset");
    if (error)
        return error;
    if (leads_file(file)) {
        MPI_Offset position = advance_shared_pointer(file, 0);
        error = seek(file, offset, whence, &position);
        atomic_store_explicit(&file->on_node->pointer, position, memory_order_relaxed);
    }
    return agree_on(file->comm, error, whence, "origin of the seek");
}

DEFINE_CALL(File_get_position_shared, file, offset) {
    return check_seekable(file) ?: give(offset, advance_shared_pointer(file, 0) / file->view.unit);
}
