// SPDX-License-Identifier: LGPL-3.0-or-later
// Setting views, and mapping their streams to the file.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/io/file.h"
#include "mpi-shim/io/merge.h"
#include "mpi-shim/object/info.h"

#include <stdio.h>

// Far enough below overflow that a few positions and addresses can be added without a check.
static const MPI_Offset FARTHEST = (MPI_Offset)1 << 61;

struct view view_of_bytes(void) {
    return (struct view){0, MPI_BYTE, MPI_BYTE, &native_representation, MPI_BYTE, 1};
}

void view_release(const struct view *view) {
    type_release(view->etype);
    type_release(view->filetype);
    type_release(view->tile);
}

int view_position(const struct view *view, MPI_Offset offset, MPI_Offset *position) {
    if (offset < 0 || offset > FARTHEST / view->unit)
        return mpi_error(MPI_ERR_ARG, "offset %lld is %s", offset,
                         offset < 0 ? "negative" : "too large");
    *position = offset * view->unit;
    return MPI_SUCCESS;
}

bool view_reaches(const struct view *view, MPI_Offset position, size_t bytes) {
    if (position < 0 || position > FARTHEST || bytes > (size_t)FARTHEST)
        return false;
    if (view->tile->size == 0 || view->tile->extent == 0)
        return true;
    MPI_Offset tiles = (MPI_Offset)((position + bytes) / view->tile->size);
    return tiles <= (FARTHEST - view->displacement) / view->tile->extent;
}

struct span view_span(const struct view *view, MPI_Offset end) {
    size_t size = view->tile->size;
    return span_of((char *)view->displacement, size ? (end + size - 1) / size : 0, view->tile);
}

int view_visit(const struct view *view, MPI_Offset position, size_t bytes, span_visitor *visit,
               void *context) {
    struct span span = view_span(view, position + (MPI_Offset)bytes);
    return span.bytes > 0 ? span_visit(&span, position, bytes, visit, context) : 0;
}

static int note_address(void *address, char *start, size_t bytes) {
    (void)bytes;
    *(MPI_Offset *)address = (MPI_Offset)start;
    return 0;
}

static MPI_Offset address_of(const struct view *view, MPI_Offset position) {
    MPI_Offset address = view->displacement;
    view_visit(view, position, 1, note_address, &address);
    return address;
}

int view_address(const struct view *view, MPI_Offset position, MPI_Offset *address) {
    if (!view_reaches(view, position, 0))
        return mpi_error(MPI_ERR_ARG, "the offset lies beyond the largest possible file");
    *address = address_of(view, position);
    return MPI_SUCCESS;
}

// Bisects, since the standard forbids a view's addresses to decrease.
MPI_Offset view_end(const struct view *view, MPI_Offset size) {
    MPI_Offset low = 0;
    MPI_Offset high = view->tile->size > 0 ? FARTHEST / view->unit : 0;
    while (low < high) {
        MPI_Offset middle = low + (high - low) / 2;
        MPI_Offset position = middle * view->unit;
        if (view_reaches(view, position, 0) && address_of(view, position) < size)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int check_tiling(MPI_Datatype etype, MPI_Datatype filetype) {
    if (filetype->size == 0)
        return MPI_SUCCESS;
    if (etype->size == 0 || filetype->size % etype->size != 0)
        return mpi_error(MPI_ERR_TYPE, "a filetype of %zu bytes is not made of etypes of %zu",
                         filetype->size, etype->size);
    if (filetype->true_lower_bound < 0 || filetype->extent < 0)
        return mpi_error(MPI_ERR_TYPE, "the filetype has a negative displacement or extent");
    return MPI_SUCCESS;
}

struct order {
    bool may_overlap;
    MPI_Offset lowest; // Where the next run may start.
    MPI_Offset end;    // Of the last run.
    size_t runs;
    bool overlaps;
};

static int check_run(void *context, char *start, size_t bytes) {
    struct order *order = context;
    if ((MPI_Offset)start < order->lowest)
        return mpi_error(MPI_ERR_TYPE,
                         "the filetype goes back to displacement %td; sort its blocks%s",
                         (MPI_Aint)start, order->may_overlap ? "" : " and let none overlap");
    order->lowest = (MPI_Offset)(order->may_overlap ? start : start + bytes);
    order->overlaps |= (MPI_Offset)start < order->end;
    order->end = (MPI_Offset)(start + bytes);
    order->runs++;
    return MPI_SUCCESS;
}

static int check_order(MPI_File file, const struct view *view, struct order *order) {
    struct span tile = span_of(NULL, 1, view->tile);
    order->may_overlap = file->mode & MPI_MODE_RDONLY;
    order->overlaps = view->tile->true_extent > view->tile->extent;
    return tile.bytes > 0 ? span_visit(&tile, 0, tile.bytes, check_run, order) : MPI_SUCCESS;
}

static int check_displacement(MPI_File file, MPI_Offset displacement) {
    if (displacement == MPI_DISPLACEMENT_CURRENT)
        return file->mode & MPI_MODE_SEQUENTIAL
                   ? MPI_SUCCESS
                   : mpi_error(MPI_ERR_ARG, "MPI_DISPLACEMENT_CURRENT needs MPI_MODE_SEQUENTIAL");
    if (displacement < 0 || displacement > FARTHEST)
        return mpi_error(MPI_ERR_ARG, "displacement %lld is %s", displacement,
                         displacement < 0 ? "negative" : "too large");
    return MPI_SUCCESS;
}

// Changes `view`, which holds only predefined types, on success alone.
static int make_view(MPI_Offset displacement, MPI_Datatype etype, MPI_Datatype filetype,
                     const char *name, struct view *view) {
    const struct representation *representation;
    size_t unit;
    MPI_Datatype tile;
    int error = check_type(etype) ?: check_type(filetype) ?: check_tiling(etype, filetype);
    error = error ?: find_representation(name, &representation);
    error = error ?: stored_size(representation, etype, &unit);
    error = error ?: stored_type(representation, filetype, &tile);
    if (error)
        return error;
    object_retain(&etype->object);
    object_retain(&filetype->object);
    *view =
        (struct view){displacement, etype, filetype, representation, tile, (MPI_Offset)unit ?: 1};
    return MPI_SUCCESS;
}

// Rewinds the pointers, and decides whether to merge. Every member must have finished its accesses.
// Returns where the shared pointer was.
static MPI_Offset begin_view(MPI_File file, const struct view *view, const struct order *order) {
    struct {
        MPI_Offset position;
        MPI_Offset is_fine_grained;
        MPI_Offset forbids_merging;
    } highest = {0, view_is_fine_grained(view, order->runs),
                 order->overlaps || !members_share_a_cache(file)};
    if (leads_file(file))
        highest.position =
            atomic_exchange_explicit(&file->on_node->pointer, 0, memory_order_relaxed);
    PMPI_Allreduce(MPI_IN_PLACE, &highest, 3, MPI_OFFSET, MPI_MAX, file->comm);
    file->pointer = 0;
    file->mean_run = (MPI_Offset)(view->tile->size / (order->runs ?: 1)) ?: 1;
    file->merges = highest.is_fine_grained && !highest.forbids_merging && file->comm->size > 1;
    return highest.position;
}

DEFINE_CALL(File_set_view, file, displacement, etype, filetype, representation, info) {
    struct view view = view_of_bytes();
    int error = check_no_split(file) ?: check_displacement(file, displacement) ?: check_info(info);
    error = error ?: check_given(representation);
    error = error ?: make_view(displacement, etype, filetype, representation, &view);
    struct order order = {0};
    error = agree(file->comm, error ?: check_order(file, &view, &order));
    if (error) {
        view_release(&view);
        return error;
    }
    MPI_Offset shared_position = begin_view(file, &view, &order);
    if (displacement == MPI_DISPLACEMENT_CURRENT)
        view.displacement = address_of(&file->view, shared_position);
    view_release(&file->view);
    file->view = view;
    info_update(&file->info, info);
    return MPI_SUCCESS;
}

static int hand_out(MPI_Datatype type, MPI_Datatype *copy) {
    *copy = type;
    return is_derived(type) ? PMPI_Type_dup(type, copy) : MPI_SUCCESS;
}

DEFINE_CALL(File_get_view, file, displacement, etype, filetype, representation) {
    *displacement = file->view.displacement;
    snprintf(representation, MPI_MAX_DATAREP_STRING, "%s", file->view.representation->name);
    return hand_out(file->view.etype, etype) ?: hand_out(file->view.filetype, filetype);
}

DEFINE_CALL(File_get_byte_offset, file, offset, address) {
    MPI_Offset position;
    return view_position(&file->view, offset, &position)
               ?: view_address(&file->view, position, address);
}

DEFINE_CALL(File_get_type_extent, file, type, extent) {
    MPI_Datatype stored;
    int error = stored_type(file->view.representation, type, &stored);
    if (error)
        return error;
    *extent = stored->extent;
    type_release(stored);
    return MPI_SUCCESS;
}
