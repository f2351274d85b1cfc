// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/mpi/pieces.h"

#include "runtime/check/check.h"
#include "runtime/job/job.h"
#include "runtime/site/mpi/environment.h"
#include "runtime/site/mpi/mixed.h"
#include "runtime/site/site.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    PACKED_BYTES = 1 << 18
};

struct piece measure(const void *address, MPI_Count count, MPI_Datatype type) {
    struct piece one = {(char *)address, 1, .type = type};
    if (count <= 0 || type == MPI_DATATYPE_NULL || !type || !hls_ranks_are_processes())
        return one;
    MPI_Count unused, lowest, span, size;
    PMPI_Type_get_extent_x(type, &unused, &one.extent);
    PMPI_Type_get_true_extent_x(type, &lowest, &span);
    PMPI_Type_size_x(type, &size);
    one.first = (char *)((uintptr_t)address + lowest);
    one.span = size > 0 ? span : 0;
    one.is_dense = size == span;
    return piece_at(&one, 0, count);
}

struct piece piece_at(const struct piece *one, MPI_Count offset, MPI_Count count) {
    MPI_Count reach = (count - 1) * one->extent;
    return (struct piece){
        .address = (char *)((uintptr_t)one->address + offset * one->extent),
        .count = count,
        .type = one->type,
        .extent = one->extent,
        .first = (char *)((uintptr_t)one->first + offset * one->extent + MIN(reach, 0)),
        .span = count > 0 && one->span > 0 ? one->span + labs(reach) : 0,
        .is_dense = one->is_dense && (count == 1 || one->extent == (MPI_Count)one->span),
    };
}

void copy_piece(const struct piece *piece, ptrdiff_t from, ptrdiff_t to) {
    if (piece->is_dense) {
        memcpy(piece->first + to, piece->first + from, piece->span);
        return;
    }
    int room;
    MPI_Comm comm = own_comm();
    PMPI_Pack_size(1, piece->type, comm, &room);
    int at_once = (int)MIN(piece->count, howmany(PACKED_BYTES, room));
    PMPI_Pack_size(at_once, piece->type, comm, &room);
    char *packed = hls_resize(NULL, room, 1);
    for (MPI_Count done = 0; done < piece->count; done += at_once) {
        uintptr_t address = (uintptr_t)piece->address + done * piece->extent;
        int count = (int)MIN(at_once, piece->count - done), size = 0;
        PMPI_Pack((void *)(address + from), count, piece->type, packed, room, &size, comm);
        PMPI_Unpack(packed, size, &(int){0}, (void *)(address + to), count, piece->type, comm);
    }
    free(packed);
}

const void *view_to_read(const void *buffer, MPI_Count count, MPI_Datatype type) {
    struct piece piece = measure(buffer, count, type);
    return is_shared_piece(&piece) ? open_view_of(buffer) : buffer;
}

const void *view_of_any_input(const void *input) {
    return hls_range_holds(hls_segment.data, input) && !has_wide_types ? open_view_of(input)
                                                                       : input;
}

struct writer {
    int index;
    const char *call;
};

static void announce_part(struct piece part, void *context) {
    const struct writer *writer = context;
    hls_check_receive(part.first, part.is_dense ? part.span : 1, writer->index, writer->call);
}

static void announce_own_part(struct piece part, void *context) {
    (void)context;
    hls_site_note_parts(part.first, part.span);
}

void announce_write(const struct piece *piece, int index, const char *call) {
    HLS_IF_APART(visit_shared_parts(piece, announce_own_part, NULL));
    HLS_IF_CHECKING(visit_shared_parts(piece, announce_part, &(struct writer){index, call}));
}

void *view_to_write(void *buffer, MPI_Count count, MPI_Datatype type, const char *call) {
    struct piece piece = measure(buffer, count, type);
    announce_write(&piece, hls_current_index(), call);
    return is_shared_piece(&piece) ? open_view_of(buffer) : buffer;
}
