// SPDX-License-Identifier: LGPL-3.0-or-later
// A buffer, count and datatype seen as a stream of bytes. Any rank of the node may use a span
// while its owner holds the datatype, so data moves from layout to layout with no packing buffer.
#pragma once

#include "arch-copy.h"
#include "mpi-shim/datatype/datatype.h"
#include "runtime/registry/shared.h"

#include <string.h>

struct layout;

struct span {
    char *base;
    size_t bytes;
    const struct layout *layout; // Of one element, or NULL when the bytes are consecutive.
};

static inline const struct layout *type_layout(MPI_Datatype type) {
    return (const struct layout *)(type + 1);
}

void span_copy_layouts(const struct span *to, size_t to_offset, const struct span *from,
                       size_t from_offset, size_t bytes);
uintptr_t span_layout_identity(const struct span *span);

// The span must not be empty.
char *span_first_byte(const struct span *span);

// Calls `visit` for each run of consecutive addresses among `bytes` of the stream from `offset`
// on, in order, until it returns other than 0. Returns that value. No memory is touched.
typedef int span_visitor(void *context, char *start, size_t bytes);
int span_visit(const struct span *span, size_t offset, size_t bytes, span_visitor *visit,
               void *context);

// The same for each stretch of equal runs at equal distances, as a piece whose offset is an
// address. Runs that touch are not joined.
struct piece;
typedef int stretch_visitor(void *context, const struct piece *stretch);
int span_visit_stretches(const struct span *span, size_t offset, size_t bytes,
                         stretch_visitor *visit, void *context);

static inline struct span span_of_bytes(const void *base, size_t bytes) {
    return (struct span){(char *)base, bytes, NULL};
}

static inline struct span span_of(const void *buffer, size_t count, MPI_Datatype type) {
    size_t bytes = count * type->size;
    if ((type->dense && (type->extent == (ptrdiff_t)type->size || count == 1)) || bytes == 0)
        return span_of_bytes((const char *)buffer + type->true_lower_bound, bytes);
    return (struct span){(char *)buffer, bytes, type_layout(type)};
}

static inline struct span span_of_items(struct items items) {
    return span_of(items.address, items.count, items.type);
}

// Offsets count bytes of the streams, and may fall inside a basic element.
static inline void span_copy(const struct span *to, size_t to_offset, const struct span *from,
                             size_t from_offset, size_t bytes) {
    if (to->layout || from->layout)
        span_copy_layouts(to, to_offset, from, from_offset, bytes);
    else
        copy_bytes(to->base + to_offset, from->base + from_offset, bytes);
}

// The same where one side is consecutive bytes.
static inline void span_pack(char *to, const struct span *from) {
    if (from->layout)
        span_copy_layouts(&(struct span){to, from->bytes, NULL}, 0, from, 0, from->bytes);
    else
        copy_bytes(to, from->base, from->bytes);
}

static inline void span_fill(const struct span *to, const char *from, size_t bytes) {
    if (to->layout)
        span_copy_layouts(to, 0, &(struct span){(char *)from, bytes, NULL}, 0, bytes);
    else
        copy_bytes(to->base, from, bytes);
}

// 0 for private memory. For HLS data, a value that is equal on all ranks whose streams visit the
// same addresses in the same order, whatever their lengths.
static inline uintptr_t span_shared_identity(const struct span *span) {
    if (span->layout)
        return span_layout_identity(span);
    return hls_is_shared(span->base) ? (uintptr_t)span->base : 0;
}
