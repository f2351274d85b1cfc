// SPDX-License-Identifier: LGPL-3.0-or-later
// The steps of every access: check it, claim its part of the stream, convert and move the data.
#include "mpi-shim/io/access.h"

#include "mpi-shim/datatype/writes.h"
#include "mpi-shim/io/disk.h"
#include "mpi-shim/io/meeting.h"
#include "mpi-shim/io/merge.h"
#include "mpi-shim/request/request.h"
#include "runtime/job/memory.h"

#include <stdlib.h>
#include <sys/param.h>

// Gives the bytes that the access takes in the file.
static int check_access(const struct access *access, MPI_Offset *bytes) {
    MPI_File file = access->file;
    int error = check_items(access->items);
    error = error ?: (access->kind & WRITE ? check_writable(file) : check_readable(file));
    if (!(access->kind & AT_SHARED_POINTER))
        error = error ?: check_seekable(file);
    if (access->kind & COLLECTIVE)
        error = error ?: check_no_split(file);
    size_t size;
    error = error ?: stored_size(file->view.representation, access->items.type, &size);
    if (error)
        return error;
    MPI_Offset product;
    if (__builtin_mul_overflow(size, access->items.count, &product) ||
        !view_reaches(&file->view, 0, product))
        return mpi_error(MPI_ERR_ARG, "the access is larger than the largest possible file");
    if (product > 0 && access->kind & WRITE && file->view.tile->size == 0)
        return mpi_error(MPI_ERR_TYPE, "the view's filetype is empty, so it can take no data");
    *bytes = product;
    return MPI_SUCCESS;
}

// When the scan reaches the leader, every member has made its earlier claims.
static MPI_Offset claim_in_order(MPI_File file, MPI_Offset bytes) {
    MPI_Offset end;
    PMPI_Scan(&bytes, &end, 1, MPI_OFFSET, MPI_SUM, file->comm);
    MPI_Offset first = leads_file(file) ? advance_shared_pointer(file, end) : 0;
    PMPI_Bcast(&first, 1, MPI_OFFSET, file_leader(file), file->comm);
    return first + end - bytes;
}

// A pointer advances by what was asked for, even if a read then meets the end of the file.
static int claim(const struct access *access, MPI_Offset bytes, MPI_Offset *position) {
    MPI_File file = access->file;
    if (access->kind & AT_OFFSET)
        return view_position(&file->view, access->offset, position);
    if (access->kind & AT_OWN_POINTER) {
        *position = file->pointer;
        file->pointer += bytes;
        return MPI_SUCCESS;
    }
    *position = advance_shared_pointer(file, bytes);
    return MPI_SUCCESS;
}

static int transfer(struct access *access, bool writing, MPI_Offset position,
                    const struct span *memory, size_t *moved) {
    MPI_File file = access->file;
    if (!access->is_awaited)
        return disk_transfer(file, &file->view, writing, position, memory, moved);
    access->is_awaited = false;
    return merged_transfer(file, writing, position, memory, moved);
}

// The file ended `present` bytes into this element. Converts all of it, and then restores what
// lies beyond the last whole etype.
static int convert_cut_element(const struct access *access, int index, char *stored,
                               size_t stored_bytes, size_t present, size_t *moved) {
    const struct view *view = &access->file->view;
    MPI_Datatype type = access->items.type;
    char *buffer = (char *)access->items.address + index * type->extent;
    size_t kept = MIN(present / view->unit * view->etype->size, type->size);
    struct span element = span_of(buffer, 1, type);
    struct span saved = span_of_bytes(hls_resize(NULL, type->size, 1), type->size);
    span_copy(&saved, 0, &element, 0, type->size);
    memset(stored + present, 0, stored_bytes - present);
    int error = convert(view->representation, false, buffer, 1, type, stored, stored_bytes);
    if (kept < type->size)
        span_copy(&element, kept, &saved, kept, type->size - kept);
    free(saved.base);
    *moved += kept;
    return error;
}

static int read_converted(struct access *access, MPI_Offset position, const struct span *stored,
                          size_t *moved) {
    size_t present;
    int error = transfer(access, false, position, stored, &present);
    size_t each = stored->bytes / access->items.count;
    int whole = (int)(present / each);
    if (!error && whole > 0)
        error = convert(access->file->view.representation, false, (void *)access->items.address,
                        whole, access->items.type, stored->base, whole * each);
    if (error)
        return error;
    *moved = whole * access->items.type->size;
    if (present % each == 0)
        return MPI_SUCCESS;
    return convert_cut_element(access, whole, stored->base + whole * each, each, present % each,
                               moved);
}

static int write_converted(struct access *access, MPI_Offset position, const struct span *stored,
                           size_t *moved) {
    size_t written;
    int error = convert(access->file->view.representation, true, (void *)access->items.address,
                        access->items.count, access->items.type, stored->base, stored->bytes);
    error = error ?: transfer(access, true, position, stored, &written);
    if (!error)
        *moved = access->items.count * access->items.type->size;
    return error;
}

static int move(struct access *access, MPI_Offset position, size_t bytes, size_t *moved) {
    const struct view *view = &access->file->view;
    bool writing = access->kind & WRITE;
    if (!view_reaches(view, position, bytes))
        return mpi_error(MPI_ERR_ARG, "the access ends beyond the largest possible file");
    struct span memory = span_of_items(access->items);
    if (!writing)
        ANNOUNCE_WRITE(&memory, self.index);
    if (!converts(view->representation, writing)) {
        if (memory.bytes != bytes)
            return mpi_error(MPI_ERR_CONVERSION, "'%s' changes sizes, so it needs a %s function",
                             view->representation->name, writing ? "write" : "read");
        return transfer(access, writing, position, &memory, moved);
    }
    struct span stored = span_of_bytes(hls_resize(NULL, bytes, 1), bytes);
    int error = (writing ? write_converted : read_converted)(access, position, &stored, moved);
    free(stored.base);
    return error;
}

// Reads that go alone are batched, so the non-blocking ones lose little.
static bool will_merge(const struct access *access, bool may_wait, MPI_Offset bytes) {
    MPI_File file = access->file;
    if (!(access->kind & COLLECTIVE) || !file->merges || file->atomic)
        return false;
    return may_wait ||
           (access->kind & WRITE && !file->pointer_window && members_meet_soon(file, bytes));
}

// `moved` counts bytes of memory.
static int perform(struct access *access, bool may_wait, size_t *moved) {
    MPI_Offset bytes = 0;
    MPI_Offset position = 0;
    int error = check_access(access, &bytes);
    access->is_awaited = will_merge(access, may_wait, bytes);
    if (access->kind & AT_SHARED_POINTER && access->kind & COLLECTIVE)
        position = claim_in_order(access->file, bytes); // Even after an error: the others wait.
    else
        error = error ?: claim(access, bytes, &position);
    *moved = 0;
    if (!error && bytes > 0)
        error = move(access, position, bytes, moved);
    if (!access->is_awaited)
        return error;
    int shared_error = transfer(access, access->kind & WRITE, 0, &(struct span){0}, moved);
    return error ?: shared_error;
}

// The standard asks for no barrier, but programs count on the one that two-phase I/O implies.
static void finish(int kind, MPI_File file, size_t moved, MPI_Status *status) {
    if (kind & COLLECTIVE)
        PMPI_Barrier(file->comm);
    MPI_Status outcome = EMPTY_STATUS;
    outcome._ucount = moved;
    status_copy(status, &outcome);
}

int access_now(struct access access, MPI_Status *status) {
    size_t moved;
    int error = perform(&access, true, &moved);
    finish(access.kind, access.file, moved, status);
    return error;
}

int access_start(struct access access, MPI_Request *request) {
    size_t moved;
    int error = perform(&access, false, &moved);
    *request = error ? MPI_REQUEST_NULL : request_create_complete(NULL);
    if (!error)
        (*request)->status._ucount = moved;
    return error;
}

int access_begin(struct access access) {
    size_t moved;
    int error = perform(&access, true, &moved);
    if (!error) {
        access.file->split_kind = access.kind;
        access.file->split_bytes = moved;
    }
    return error;
}

int access_end(int kind, MPI_File file, MPI_Status *status) {
    if (file->split_kind != kind)
        return mpi_error(MPI_ERR_IO, "no split collective access of this kind has begun");
    file->split_kind = 0;
    finish(kind, file, file->split_bytes, status);
    return MPI_SUCCESS;
}
