// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/io/aggregator.h"

#include "mpi-shim/io/disk.h"
#include "mpi-shim/p2p/progress.h"
#include "mpi-shim/p2p/transfer.h"
#include "runtime/job/memory.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    WORD_BITS = 64
};

// The caller frees it. NULL for a member that has nothing in the window.
static struct layout *receive_runs(MPI_File file, int member) {
    struct route route = file_route(file, member, TAG_RUNS);
    MPI_Status status;
    WAIT_EXPLAINED(message_has_come(route, &status), explain_route, &route);
    struct layout *runs = status._ucount > 0 ? hls_resize(NULL, status._ucount, 1) : NULL;
    message_receive(route, span_of_bytes(runs, status._ucount), MPI_STATUS_IGNORE);
    return runs;
}

// Moves the window's bytes from `first` up to `end`, and returns where that stopped.
static size_t move_bytes(struct aggregator *aggregator, MPI_Offset start, size_t first,
                         size_t end) {
    struct view bytes = view_of_bytes();
    struct span span = span_of_bytes(aggregator->window + first, end - first);
    size_t moved = 0;
    if (!aggregator->error)
        aggregator->error = disk_transfer(aggregator->file, &bytes, aggregator->writing,
                                          start + (MPI_Offset)first, &span, &moved);
    return first + moved;
}

static void set_bits(uint64_t *words, size_t first, size_t end) {
    for (size_t next; first < end; first = next) {
        next = MIN(end, (first / WORD_BITS + 1) * WORD_BITS);
        words[first / WORD_BITS] |= UINT64_MAX >> (WORD_BITS - (next - first)) << first % WORD_BITS;
    }
}

// The first bit from `from` on that is `value`, or `end`.
static size_t find_bit(const uint64_t *words, bool value, size_t from, size_t end) {
    for (; from < end; from = (from / WORD_BITS + 1) * WORD_BITS) {
        uint64_t word =
            (value ? words[from / WORD_BITS] : ~words[from / WORD_BITS]) >> from % WORD_BITS;
        if (word)
            return MIN(from + __builtin_ctzll(word), end);
    }
    return end;
}

static void note_filled(uint64_t *filled, const struct layout *runs) {
    for (size_t i = 0; i < runs->piece_count; i++) {
        struct piece piece = layout_pieces(runs)[i];
        for (; piece.repeats > 0; piece.repeats--, piece.offset += piece.stride)
            set_bits(filled, piece.offset, piece.offset + piece.bytes);
    }
}

// Gaps are left alone, since they may be written at the same moment through another open.
static void write_filled(struct aggregator *aggregator, MPI_Offset start, size_t first,
                         size_t end) {
    while ((first = find_bit(aggregator->filled, true, first, end)) < end) {
        size_t gap = find_bit(aggregator->filled, false, first, end);
        move_bytes(aggregator, start, first, gap);
        first = gap;
    }
}

// The bytes of the runs that lie before offset `end` of the window.
static size_t bytes_before(const struct layout *runs, size_t end) {
    for (size_t i = 0; i < runs->piece_count; i++) {
        const struct piece *piece = &layout_pieces(runs)[i];
        size_t room = end - MIN(end, (size_t)piece->offset);
        size_t stride = piece->repeats > 1 ? (size_t)piece->stride : piece->bytes;
        size_t bytes = room / stride * piece->bytes + MIN(room % stride, piece->bytes);
        if (bytes < piece->repeats * piece->bytes)
            return piece->start + bytes;
    }
    return runs->size;
}

// Each begins with itself, so that the aggregators do not all wait for the same member.
void aggregator_serve(struct aggregator *aggregator, MPI_Offset start, struct range whole) {
    MPI_File file = aggregator->file;
    size_t first = MAX(whole.first - start, 0);
    size_t end = MIN(whole.end - start, WINDOW_BYTES);
    if (!aggregator->window) {
        aggregator->window = hls_resize(NULL, WINDOW_BYTES, 1);
        aggregator->filled = hls_resize(NULL, WINDOW_BYTES / WORD_BITS, sizeof(uint64_t));
    }
    for (size_t word = first / WORD_BITS; aggregator->writing && word * WORD_BITS < end; word++)
        aggregator->filled[word] = 0;
    bool is_read = false;
    for (int i = 0; i < file->comm->size; i++) {
        int member = (file->comm->rank + i) % file->comm->size;
        struct layout *runs = receive_runs(file, member);
        if (!runs)
            continue;
        struct route route = file_route(file, member, TAG_BYTES);
        if (aggregator->writing) {
            message_receive(route, (struct span){aggregator->window, runs->size, runs},
                            MPI_STATUS_IGNORE);
            note_filled(aggregator->filled, runs);
        } else {
            end = is_read ? end : move_bytes(aggregator, start, first, end);
            is_read = true;
            size_t bytes = bytes_before(runs, end);
            message_send(route, (struct span){aggregator->window, bytes, bytes > 0 ? runs : NULL});
        }
        free(runs);
    }
    if (aggregator->writing)
        write_filled(aggregator, start, first, end);
}

int aggregator_finish(struct aggregator *aggregator) {
    free(aggregator->window);
    free(aggregator->filled);
    return aggregator->error;
}
