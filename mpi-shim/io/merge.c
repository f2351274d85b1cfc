// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/io/merge.h"

#include "mpi-shim/io/aggregator.h"
#include "mpi-shim/io/disk.h"
#include "mpi-shim/p2p/message.h"
#include "mpi-shim/p2p/progress.h"
#include "runtime/job/memory.h"
#include "runtime/network/nodes.h"

#include <linux/magic.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/vfs.h>

enum {
    SMALLEST_COARSE_RUN = 16 << 10, // Its system call costs less than the copy that would save it.
    AGGREGATORS_PER_NODE = 8,
    SPARSEST = 16, // Bytes of the file for each that is accessed.
};

// What a member has in one window.
struct share {
    struct layout *runs; // NULL if it has nothing.
    MPI_Request description;
    MPI_Request data;
};

struct merge {
    MPI_File file;
    bool writing;
    MPI_Offset position;
    const struct span *memory;
    size_t planned; // The bytes of `memory` that earlier windows have taken.
    size_t moved;
    struct range whole; // Of all members.
    int aggregator_count;
    struct share *shares;
    struct aggregator aggregator;
};

bool view_is_fine_grained(const struct view *view, size_t runs) {
    bool has_gaps = runs > 1 || (runs == 1 && view->tile->extent != (ptrdiff_t)view->tile->size);
    return has_gaps && view->tile->size / runs < SMALLEST_COARSE_RUN;
}

// The clients of NFS hear of each other's writes only after a close or a lock.
bool members_share_a_cache(MPI_File file) {
    struct statfs system;
    return !file->pointer_window ||
           (fstatfs(file->descriptor, &system) == 0 && system.f_type != NFS_SUPER_MAGIC);
}

// Finds the range of all members. Merging pays if their own overlap, and fill a fair part of it.
static bool merging_pays(struct merge *merge) {
    size_t bytes = merge->memory->bytes;
    MPI_Offset first = INT64_MAX;
    MPI_Offset last = -1;
    if (bytes > 0) {
        view_address(&merge->file->view, merge->position, &first);
        view_address(&merge->file->view, merge->position + (MPI_Offset)bytes - 1, &last);
    }
    MPI_Offset highest[] = {-first, last};
    double sums[] = {(double)bytes, bytes > 0 ? (double)(last + 1 - first) : 0};
    PMPI_Allreduce(MPI_IN_PLACE, highest, 2, MPI_OFFSET, MPI_MAX, merge->file->comm);
    PMPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_DOUBLE, MPI_SUM, merge->file->comm);
    merge->whole = (struct range){-highest[0], highest[1] + 1};
    double length = (double)(merge->whole.end - merge->whole.first);
    return sums[0] > 0 && sums[0] * SPARSEST >= length && sums[1] >= 1.5 * length;
}

struct listing {
    MPI_Offset start; // Of the window.
    struct layout *runs;
};

static void append_piece(struct listing *listing, struct piece piece) {
    struct layout runs = listing->runs ? *listing->runs : (struct layout){.extent = WINDOW_BYTES};
    if (powerof2(runs.piece_count))
        listing->runs =
            hls_resize(listing->runs, 1, sizeof runs + (2 * runs.piece_count + 1) * sizeof piece);
    piece.start = runs.size;
    ((struct piece *)(listing->runs + 1))[runs.piece_count++] = piece;
    runs.size += piece.repeats * piece.bytes;
    *listing->runs = runs;
}

// Stops at the end of the window, which may cut a run.
static int list_stretch(void *context, const struct piece *stretch) {
    struct listing *listing = context;
    struct piece piece = *stretch;
    piece.offset -= listing->start;
    ptrdiff_t slack = WINDOW_BYTES - piece.offset - (ptrdiff_t)piece.bytes;
    if (slack < 0)
        piece.repeats = 0;
    else if (piece.repeats > 1)
        piece.repeats = MIN(piece.repeats, (size_t)(slack / piece.stride + 1));
    if (piece.repeats > 0)
        append_piece(listing, piece);
    if (piece.repeats == stretch->repeats)
        return false;
    ptrdiff_t cut = piece.offset + (ptrdiff_t)piece.repeats * piece.stride;
    if (cut < WINDOW_BYTES)
        append_piece(listing, (struct piece){cut, WINDOW_BYTES - cut, .repeats = 1});
    return true;
}

static struct layout *list_runs(struct merge *merge, MPI_Offset start) {
    struct listing listing = {start, NULL};
    size_t bytes = merge->memory->bytes;
    struct span stream = view_span(&merge->file->view, merge->position + (MPI_Offset)bytes);
    if (stream.bytes > 0)
        span_visit_stretches(&stream, merge->position + merge->planned, bytes - merge->planned,
                             list_stretch, &listing);
    merge->planned += listing.runs ? listing.runs->size : 0;
    return listing.runs;
}

// They are spread evenly over the members, and so over the nodes.
static int aggregator_rank(const struct merge *merge, int number) {
    return (int)((long)number * merge->file->comm->size / merge->aggregator_count);
}

static void start_share(const struct merge *merge, int number, char *data) {
    struct share *share = &merge->shares[number];
    const struct layout *runs = share->runs;
    int peer = aggregator_rank(merge, number);
    size_t bytes = runs ? sizeof *runs + runs->piece_count * sizeof(struct piece) : 0;
    share->description =
        message_start_send(file_route(merge->file, peer, TAG_RUNS), span_of_bytes(runs, bytes));
    if (!runs)
        return;
    struct span span = span_of_bytes(data, runs->size);
    share->data = merge->writing
                      ? message_start_send(file_route(merge->file, peer, TAG_BYTES), span)
                      : message_start_receive(file_route(merge->file, peer, TAG_BYTES), span);
}

// Returns the bytes that have moved.
static size_t finish_share(const struct merge *merge, const struct share *share) {
    request_wait(share->description);
    request_destroy(share->description);
    if (!share->runs)
        return 0;
    request_wait(share->data);
    size_t moved = merge->writing ? share->runs->size : share->data->status._ucount;
    request_destroy(share->data);
    free(share->runs);
    return moved;
}

// Takes `count` windows from `start` on. Scattered memory passes through a buffer.
static void run_round(struct merge *merge, MPI_Offset start, int count) {
    size_t done = merge->planned;
    for (int i = 0; i < count; i++)
        merge->shares[i].runs = list_runs(merge, start + (MPI_Offset)i * WINDOW_BYTES);
    size_t bytes = merge->planned - done;
    bool is_staged = merge->memory->layout && bytes > 0;
    struct span data =
        span_of_bytes(is_staged ? hls_resize(NULL, bytes, 1) : merge->memory->base + done, bytes);
    if (is_staged && merge->writing)
        span_copy(&data, 0, merge->memory, done, bytes);
    char *next = data.base;
    for (int i = 0; i < count; i++) {
        start_share(merge, i, next);
        next += merge->shares[i].runs ? merge->shares[i].runs->size : 0;
    }
    for (int i = 0; i < count; i++)
        if (aggregator_rank(merge, i) == merge->file->comm->rank)
            aggregator_serve(&merge->aggregator, start + (MPI_Offset)i * WINDOW_BYTES,
                             merge->whole);
    size_t moved = 0;
    for (int i = 0; i < count; i++)
        moved += finish_share(merge, &merge->shares[i]);
    if (is_staged && !merge->writing && moved > 0)
        span_copy(merge->memory, done, &data, 0, moved);
    if (is_staged)
        free(data.base);
    merge->moved += moved;
}

int merged_transfer(MPI_File file, bool writing, MPI_Offset position, const struct span *memory,
                    size_t *moved) {
    struct merge merge = {file, writing, position, memory,
                          .aggregator = {file, .writing = writing}};
    *moved = 0;
    if (!merging_pays(&merge))
        return memory->bytes > 0
                   ? disk_transfer(file, &file->view, writing, position, memory, moved)
                   : MPI_SUCCESS;
    merge.aggregator_count =
        MIN(file->comm->size, AGGREGATORS_PER_NODE * (file->pointer_window ? hls_nodes.count : 1));
    merge.shares = hls_allocate(merge.aggregator_count, sizeof *merge.shares);
    MPI_Offset end = howmany(merge.whole.end, WINDOW_BYTES);
    for (MPI_Offset number = merge.whole.first / WINDOW_BYTES; number < end;
         number += merge.aggregator_count)
        run_round(&merge, number * WINDOW_BYTES, (int)MIN(merge.aggregator_count, end - number));
    free(merge.shares);
    int error = agree(file->comm, aggregator_finish(&merge.aggregator));
    *moved = error ? 0 : merge.moved;
    return error;
}
