// SPDX-License-Identifier: LGPL-3.0-or-later
// Works out the bounds and the layout of a new type. Neighbouring runs are joined and evenly
// spaced ones become a loop, so that the cost of a copy does not depend on how the type was
// written.
#include "mpi-shim/datatype/derived.h"
#include "mpi-shim/datatype/span.h"
#include "runtime/job/memory.h"

#include <stdlib.h>
#include <sys/param.h>

// A type that is used once inside another lends its pieces, if it has no more than this.
enum {
    MOST_BORROWED_PIECES = 8
};

static bool join(struct piece *last, const struct piece *next) {
    if (last->inner != next->inner || next->repeats > 1)
        return false;
    ptrdiff_t distance = next->offset - last->offset;
    if (!last->inner && last->repeats == 1 && distance == (ptrdiff_t)last->bytes) {
        last->bytes += next->bytes;
        return true;
    }
    if (last->bytes != next->bytes ||
        (last->repeats > 1 && distance != (ptrdiff_t)last->repeats * last->stride))
        return false;
    if (last->repeats == 1)
        last->stride = distance;
    last->repeats++;
    return true;
}

static void append(struct builder *builder, struct piece piece) {
    if (builder->piece_count > 0 && join(&builder->pieces[builder->piece_count - 1], &piece))
        return;
    if (builder->piece_count == builder->capacity) {
        builder->capacity = 2 * builder->capacity + 1;
        builder->pieces = hls_resize(builder->pieces, builder->capacity, sizeof piece);
    }
    builder->pieces[builder->piece_count++] = piece;
}

static const struct layout *loop_around(struct builder *builder, struct piece piece) {
    struct layout *layout = hls_allocate(1, sizeof *layout + sizeof piece);
    *layout = (struct layout){.size = piece.bytes * piece.repeats, .piece_count = 1};
    piece.start = 0;
    memcpy(layout + 1, &piece, sizeof piece);
    struct derived *derived = &builder->derived;
    if (powerof2(derived->loop_count))
        derived->loops = hls_resize(derived->loops, 2 * derived->loop_count + 1, sizeof(void *));
    derived->loops[derived->loop_count++] = layout;
    return layout;
}

static struct piece repeat(struct builder *builder, struct piece piece, size_t count,
                           ptrdiff_t stride) {
    if (count == 1)
        return piece;
    if (piece.repeats == 1 && !piece.inner && stride == (ptrdiff_t)piece.bytes)
        return (struct piece){piece.offset, piece.bytes * count, .repeats = 1};
    if (piece.repeats == 1)
        return (struct piece){piece.offset, piece.bytes, count, stride, .inner = piece.inner};
    if (stride == (ptrdiff_t)piece.repeats * piece.stride) {
        piece.repeats *= count;
        return piece;
    }
    return (struct piece){0, piece.bytes * piece.repeats, count, stride,
                          .inner = loop_around(builder, piece)};
}

static void add_pieces(struct builder *builder, ptrdiff_t displacement, size_t count,
                       ptrdiff_t stride, size_t length, MPI_Datatype old) {
    const struct layout *layout = type_layout(old);
    bool borrows = layout->piece_count == 1 ||
                   (count == 1 && length == 1 && layout->piece_count <= MOST_BORROWED_PIECES);
    struct piece whole = {.bytes = layout->size, .repeats = 1, .inner = layout};
    const struct piece *pieces = borrows ? layout_pieces(layout) : &whole;
    for (size_t i = 0; i < (borrows ? layout->piece_count : 1); i++) {
        struct piece piece = repeat(builder, pieces[i], length, old->extent);
        piece = repeat(builder, piece, count, stride);
        piece.offset += displacement;
        append(builder, piece);
    }
}

// A bound that was set outranks those of plain data.
static void widen(struct builder *builder, MPI_Datatype old, enum set_bound side, ptrdiff_t *bound,
                  ptrdiff_t candidate) {
    int rank = !!(old->set_bounds & side) - !!(builder->type.set_bounds & side);
    bool is_wider = side == LOWER_BOUND_SET ? candidate < *bound : candidate > *bound;
    if (!builder->has_bounds || rank > 0 || (rank == 0 && is_wider))
        *bound = candidate;
}

void builder_add(struct builder *builder, ptrdiff_t displacement, size_t count, ptrdiff_t stride,
                 size_t length, MPI_Datatype old) {
    if (count == 0 || length == 0 || (old->size == 0 && !old->set_bounds))
        return;
    MPI_Datatype type = &builder->type;
    ptrdiff_t blocks_reach = (ptrdiff_t)(count - 1) * stride;
    ptrdiff_t elements_reach = (ptrdiff_t)(length - 1) * old->extent;
    ptrdiff_t lowest = displacement + MIN(blocks_reach, 0) + MIN(elements_reach, 0);
    ptrdiff_t highest = displacement + MAX(blocks_reach, 0) + MAX(elements_reach, 0);
    widen(builder, old, LOWER_BOUND_SET, &type->lower_bound, lowest + old->lower_bound);
    widen(builder, old, UPPER_BOUND_SET, &builder->upper_bound,
          highest + old->lower_bound + old->extent);
    builder->has_bounds = true;
    type->set_bounds |= old->set_bounds;
    if (old->size == 0)
        return;

    bool is_first = type->size == 0;
    lowest += old->true_lower_bound;
    highest += old->true_lower_bound + old->true_extent;
    type->true_lower_bound = is_first ? lowest : MIN(lowest, type->true_lower_bound);
    builder->true_upper_bound = is_first ? highest : MAX(highest, builder->true_upper_bound);
    type->basic = is_first || type->basic == old->basic ? old->basic : 0;
    type->alignment = MAX(type->alignment, old->alignment);
    type->size += count * length * old->size;
    type->elements += count * length * old->elements;
    add_pieces(builder, displacement, count, stride, length, old);
}

void builder_set_bounds(struct builder *builder, ptrdiff_t lower_bound, ptrdiff_t extent) {
    builder->type.lower_bound = lower_bound;
    builder->upper_bound = lower_bound + extent;
    builder->type.set_bounds = LOWER_BOUND_SET | UPPER_BOUND_SET;
}

MPI_Datatype builder_finish(struct builder *builder) {
    size_t count = builder->piece_count;
    size_t front = sizeof builder->type + sizeof(struct layout) + count * sizeof(struct piece);
    MPI_Datatype type = hls_allocate(1, front + sizeof builder->derived);
    *type = builder->type;
    type->object = (struct object)NEW_OBJECT(OBJECT_DATATYPE);
    type->derived = memcpy((char *)type + front, &builder->derived, sizeof builder->derived);
    type->derived->handles = 1;
    type->true_extent = builder->true_upper_bound - type->true_lower_bound;
    type->extent = builder->upper_bound - type->lower_bound;
    if (!(type->set_bounds & UPPER_BOUND_SET) && type->alignment > 1)
        type->extent += -type->extent & (type->alignment - 1);

    struct layout *layout = (struct layout *)(type + 1);
    struct piece *pieces = (struct piece *)(layout + 1);
    *layout = (struct layout){.extent = type->extent, .piece_count = count};
    for (size_t i = 0; i < count; i++) {
        pieces[i] = builder->pieces[i];
        pieces[i].start = layout->size;
        layout->size += pieces[i].bytes * pieces[i].repeats;
    }
    type->dense = count == 0 || (count == 1 && pieces->repeats == 1 && !pieces->inner);
    free(builder->pieces);
    return type;
}
