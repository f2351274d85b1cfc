// SPDX-License-Identifier: LGPL-3.0-or-later
// Walks a span as a series of *stretches*: equal runs of bytes at equal distances. Two spans are
// copied stretch against stretch, so the inner loop of a vector is a plain strided loop.
#include "mpi-shim/datatype/span.h"

#include "mpi-shim/datatype/layout.h"

#include <sys/param.h>

struct cursor {
    const struct span *span;
    size_t position; // In the stream.

    // The stretch.
    char *run;
    size_t run_bytes;
    size_t used; // Of this run.
    size_t runs; // Including this one.
    ptrdiff_t stride;

    // The innermost loop around it. Only leaving this takes a search from the top.
    const struct layout *layout;
    const struct piece *piece;
    char *element;
    size_t later_elements;
    ptrdiff_t element_stride;
};

static const struct piece *piece_at(const struct layout *layout, size_t offset) {
    const struct piece *first = layout_pieces(layout);
    for (size_t count = layout->piece_count; count > 1; count -= count / 2)
        if (first[count / 2].start <= offset)
            first += count / 2;
    return first;
}

static inline void enter_piece(struct cursor *cursor, const struct piece *piece) {
    cursor->piece = piece;
    cursor->run = cursor->element + piece->offset;
    cursor->run_bytes = piece->bytes;
    cursor->runs = piece->repeats;
    cursor->stride = piece->stride;
}

static void seek(struct cursor *cursor) {
    const struct layout *top = cursor->span->layout;
    struct piece whole = {.bytes = top->size, .repeats = SIZE_MAX, top->extent, top};
    const struct piece *piece = &whole;
    size_t offset = cursor->position;
    cursor->element = cursor->span->base;
    while (piece->inner) {
        size_t repeat = offset / piece->bytes;
        offset %= piece->bytes;
        cursor->layout = piece->inner;
        cursor->element += piece->offset + (ptrdiff_t)repeat * piece->stride;
        cursor->later_elements = piece->repeats - repeat - 1;
        cursor->element_stride = piece->stride;
        piece = piece_at(piece->inner, offset);
        offset -= piece->start;
    }
    enter_piece(cursor, piece);
    size_t repeat = offset / piece->bytes;
    cursor->used = offset % piece->bytes;
    cursor->run += (ptrdiff_t)repeat * piece->stride;
    cursor->runs -= repeat;
    // If an element is one run, the loop around it is the stretch.
    if (cursor->layout->piece_count == 1 && piece->repeats == 1) {
        cursor->runs += cursor->later_elements;
        cursor->stride = cursor->element_stride;
        cursor->later_elements = 0;
    }
}

static inline struct cursor cursor_at(const struct span *span, size_t position) {
    struct cursor cursor = {.span = span, .position = position};
    if (span->layout) {
        seek(&cursor);
    } else {
        cursor.run = span->base + position;
        cursor.run_bytes = SIZE_MAX;
        cursor.runs = 1;
    }
    return cursor;
}

static inline void next_stretch(struct cursor *cursor) {
    const struct piece *first = layout_pieces(cursor->layout);
    const struct piece *next = cursor->piece + 1;
    if (next == first + cursor->layout->piece_count && cursor->later_elements > 0) {
        cursor->later_elements--;
        cursor->element += cursor->element_stride;
        next = first;
    }
    if (next == first + cursor->layout->piece_count || next->inner)
        seek(cursor);
    else
        enter_piece(cursor, next);
}

// Passes `count` units that are either whole runs or lie within one.
static inline void advance(struct cursor *cursor, size_t unit, size_t count) {
    cursor->position += unit * count;
    size_t finished = count;
    if (unit != cursor->run_bytes) {
        cursor->used += unit * count;
        if (cursor->used < cursor->run_bytes)
            return;
        cursor->used = 0;
        finished = 1;
    }
    cursor->run += (ptrdiff_t)finished * cursor->stride;
    cursor->runs -= finished;
    if (cursor->runs == 0 && cursor->layout)
        next_stretch(cursor);
}

// Unrolled, since so short a loop is a third slower when it happens to span two cache lines.
#define STRIDED_LOOP(bytes)                                                                  \
    _Pragma("GCC unroll 4") for (; count > 0; count--, to += to_stride, from += from_stride) \
        memcpy(to, from, bytes)

// A copy of a constant size is a load and a store.
static inline void copy_strided(char *to, ptrdiff_t to_stride, const char *from,
                                ptrdiff_t from_stride, size_t unit, size_t count) {
    if (unit == 8)
        STRIDED_LOOP(8);
    else if (unit == 4)
        STRIDED_LOOP(4);
    else if (unit == 16)
        STRIDED_LOOP(16);
    else if (unit == 1)
        STRIDED_LOOP(1);
    else
        STRIDED_LOOP(unit);
}

static inline size_t left_in_run(const struct cursor *cursor) {
    return cursor->run_bytes - cursor->used;
}

// Lowers `count` to the units that the cursor has at a constant stride.
static inline size_t units_ahead(const struct cursor *cursor, size_t unit, size_t count) {
    if (unit == cursor->run_bytes)
        return MIN(count, cursor->runs);
    return count * unit <= left_in_run(cursor) ? count : left_in_run(cursor) / unit;
}

static inline ptrdiff_t unit_stride(const struct cursor *cursor, size_t unit) {
    return unit == cursor->run_bytes ? cursor->stride : (ptrdiff_t)unit;
}

void span_copy_layouts(const struct span *to_span, size_t to_offset, const struct span *from_span,
                       size_t from_offset, size_t bytes) {
    if (bytes == 0)
        return;
    struct cursor to = cursor_at(to_span, to_offset);
    struct cursor from = cursor_at(from_span, from_offset);
    while (bytes > 0) {
        size_t unit = MIN(bytes, MIN(left_in_run(&to), left_in_run(&from)));
        size_t count = 1;
        if (to.runs > 1 || from.runs > 1)
            count = units_ahead(&to, unit, units_ahead(&from, unit, bytes / unit));
        copy_strided(to.run + to.used, unit_stride(&to, unit), from.run + from.used,
                     unit_stride(&from, unit), unit, count);
        bytes -= unit * count;
        advance(&to, unit, count);
        advance(&from, unit, count);
    }
}

int span_visit(const struct span *span, size_t offset, size_t bytes, span_visitor *visit,
               void *context) {
    if (bytes == 0)
        return 0;
    struct cursor cursor = cursor_at(span, offset);
    char *start = cursor.run + cursor.used;
    size_t length = 0;
    while (bytes > 0) {
        if (start + length != cursor.run + cursor.used) {
            int result = visit(context, start, length);
            if (result)
                return result;
            start = cursor.run + cursor.used;
            length = 0;
        }
        size_t unit = MIN(bytes, left_in_run(&cursor));
        length += unit;
        bytes -= unit;
        advance(&cursor, unit, 1);
    }
    return visit(context, start, length);
}

int span_visit_stretches(const struct span *span, size_t offset, size_t bytes,
                         stretch_visitor *visit, void *context) {
    if (bytes == 0)
        return 0;
    int result = 0;
    for (struct cursor cursor = cursor_at(span, offset); bytes > 0 && !result;) {
        size_t unit = MIN(bytes, left_in_run(&cursor));
        size_t count = unit == cursor.run_bytes ? MIN(bytes / unit, cursor.runs) : 1;
        result = visit(context, &(struct piece){(ptrdiff_t)(cursor.run + cursor.used), unit, count,
                                                .stride = cursor.stride});
        bytes -= unit * count;
        advance(&cursor, unit, count);
    }
    return result;
}

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

static uint64_t hash_layout(uint64_t hash, const struct layout *layout) {
    for (size_t i = 0; i < layout->piece_count; i++) {
        const struct piece *piece = &layout_pieces(layout)[i];
        hash = mix(mix(mix(mix(hash, piece->offset), piece->bytes), piece->repeats), piece->stride);
        if (piece->inner && (i == 0 || piece->inner != piece[-1].inner))
            hash = hash_layout(hash, piece->inner);
    }
    return hash;
}

uintptr_t span_layout_identity(const struct span *span) {
    if (span->bytes == 0 || !hls_is_shared(span_first_byte(span)))
        return 0;
    // The top bit keeps it from being an address, which identifies consecutive bytes.
    uint64_t hash = hash_layout(mix((uintptr_t)span->base, span->layout->extent), span->layout);
    return hash | (uint64_t)1 << 63;
}

char *span_first_byte(const struct span *span) {
    char *address = span->base;
    for (const struct layout *layout = span->layout; layout; layout = layout_pieces(layout)->inner)
        address += layout_pieces(layout)->offset;
    return address;
}
