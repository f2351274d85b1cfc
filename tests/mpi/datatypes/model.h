// SPDX-License-Identifier: GPL-3.0-or-later
// Random nested datatypes, each beside its typemap as the standard defines it: a plain list.
#pragma once

#include "tests/check.h"

#include <mpi.h>
#include <stdbool.h>
#include <string.h>
#include <sys/param.h>

enum {
    MOST_ELEMENTS = 16 * 16 * 16,
    MOST_ARGUMENTS = 20
};

struct element {
    long offset;
    int size;
};

struct model {
    MPI_Datatype type;
    struct element *elements;
    int count, size, alignment;
    long low, high;
    bool has_bounds, is_resized;
    int combiner, integer_count, address_count, type_count;
    int integers[MOST_ARGUMENTS];
    MPI_Aint addresses[MOST_ARGUMENTS];
};

static unsigned long long seed = 1;

static inline int between(int low, int high) {
    return low + (int)random_below(&seed, high - low + 1);
}

static inline long extent_of(const struct model *model) {
    return model->high - model->low;
}

static inline void discard(struct model *model) {
    if (model->combiner != MPI_COMBINER_NAMED)
        MPI_Type_free(&model->type);
    free(model->elements);
}

static inline void place(struct model *model, const struct model *old, long at, int length) {
    for (int copy = 0; copy < length; copy++, at += extent_of(old)) {
        if (old->count == 0 && !old->is_resized)
            return;
        if (!model->has_bounds || old->is_resized > model->is_resized) {
            model->low = at + old->low;
            model->high = at + old->high;
        } else if (old->is_resized == model->is_resized) {
            model->low = MIN(model->low, at + old->low);
            model->high = MAX(model->high, at + old->high);
        }
        model->has_bounds = true;
        model->is_resized |= old->is_resized;
        model->alignment = MAX(model->alignment, old->alignment);
        model->size += old->size;
        for (int i = 0; i < old->count; i++)
            model->elements[model->count++] =
                (struct element){at + old->elements[i].offset, old->elements[i].size};
    }
}

static inline void resize(struct model *model, long low, long extent) {
    model->low = low;
    model->high = low + extent;
    model->is_resized = true;
}

// These append random arguments, in the order of MPI_Type_get_contents.
static inline int *integers(struct model *model, int count, int low, int high) {
    for (int i = 0; i < count; i++)
        model->integers[model->integer_count++] = between(low, high);
    return model->integers + model->integer_count - count;
}

static inline MPI_Aint *addresses(struct model *model, int count, int low, int high) {
    for (int i = 0; i < count; i++)
        model->addresses[model->address_count++] = between(low, high) * (between(0, 3) ? 8L : 1);
    return model->addresses + model->address_count - count;
}

static inline int some_count(struct model *model) {
    return *integers(model, 1, between(0, 9) > 0, 3);
}

static inline void make_regular(struct model *model, const struct model *old) {
    int count = some_count(model);
    int length = model->combiner == MPI_COMBINER_CONTIGUOUS ? 1 : some_count(model);
    long stride = extent_of(old);
    if (model->combiner == MPI_COMBINER_CONTIGUOUS) {
        MPI_Type_contiguous(count, old->type, &model->type);
    } else if (model->combiner == MPI_COMBINER_VECTOR) {
        stride *= *integers(model, 1, -4, 6);
        MPI_Type_vector(count, length, model->integers[2], old->type, &model->type);
    } else {
        stride = *addresses(model, 1, -20, 40);
        MPI_Type_create_hvector(count, length, stride, old->type, &model->type);
    }
    for (int i = 0; i < count; i++)
        place(model, old, i * stride, length);
}

static inline void make_listed(struct model *model, const struct model old[3]) {
    int kind = model->combiner, count = some_count(model);
    bool is_uniform = kind == MPI_COMBINER_INDEXED_BLOCK || kind == MPI_COMBINER_HINDEXED_BLOCK;
    bool in_items = kind == MPI_COMBINER_INDEXED_BLOCK || kind == MPI_COMBINER_INDEXED;
    int *lengths = integers(model, is_uniform ? 1 : count, between(0, 3) > 0, 3);
    int *indices = integers(model, in_items * count, -4, 9);
    MPI_Aint *places = addresses(model, !in_items * count, -20, 40);
    MPI_Datatype types[] = {old[0].type, old[1].type, old[2].type};
    if (kind == MPI_COMBINER_INDEXED)
        MPI_Type_indexed(count, lengths, indices, *types, &model->type);
    else if (kind == MPI_COMBINER_HINDEXED)
        MPI_Type_create_hindexed(count, lengths, places, *types, &model->type);
    else if (kind == MPI_COMBINER_INDEXED_BLOCK)
        MPI_Type_create_indexed_block(count, *lengths, indices, *types, &model->type);
    else if (kind == MPI_COMBINER_HINDEXED_BLOCK)
        MPI_Type_create_hindexed_block(count, *lengths, places, *types, &model->type);
    else
        MPI_Type_create_struct(model->type_count = count, lengths, places, types, &model->type);
    for (int i = 0; i < count; i++)
        place(model, &old[kind == MPI_COMBINER_STRUCT ? i : 0],
              in_items ? indices[i] * extent_of(old) : places[i], lengths[is_uniform ? 0 : i]);
}

// Of an array of two dimensions, whose bits in `chosen` say which indices belong to the type.
static inline void place_array(struct model *model, const struct model *old, const int sizes[2],
                               const int chosen[2], int order) {
    int fast = order == MPI_ORDER_C;
    for (int i = 0; i < sizes[0] * sizes[1]; i++)
        if (chosen[fast] >> i % sizes[fast] & chosen[!fast] >> i / sizes[fast] & 1)
            place(model, old, i * extent_of(old), 1);
    resize(model, 0, extent_of(old) * sizes[0] * sizes[1]);
}

static inline void make_subarray(struct model *model, const struct model *old) {
    integers(model, 1, 2, 2);
    int *sizes = integers(model, 2, 4, 5), *lengths = integers(model, 2, 1, 3);
    int *starts = integers(model, 2, 0, 1), order = *integers(model, 1, 0, 1);
    MPI_Type_create_subarray(2, sizes, lengths, starts, order, old->type, &model->type);
    int chosen[] = {((1 << lengths[0]) - 1) << starts[0], ((1 << lengths[1]) - 1) << starts[1]};
    place_array(model, old, sizes, chosen, order);
}

static inline void make_darray(struct model *model, const struct model *old) {
    integers(model, 1, 6, 6);
    int process = *integers(model, 1, 0, 5), chosen[2] = {0};
    integers(model, 1, 2, 2);
    int *sizes = integers(model, 2, 1, 7);
    int *ways = integers(model, 2, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC);
    int *blocks = integers(model, 2, 1, 3), *grid = integers(model, 2, 2, 3);
    int order = *integers(model, 1, 0, 1);
    grid[1] = 6 / grid[0];
    for (int d = 0; d < 2; d++) {
        int block = ways[d] == MPI_DISTRIBUTE_BLOCK ? howmany(sizes[d], grid[d]) : blocks[d];
        if (ways[d] == MPI_DISTRIBUTE_BLOCK)
            blocks[d] = MPI_DISTRIBUTE_DFLT_DARG;
        for (int i = 0; i < sizes[d]; i++)
            chosen[d] |= (i / block % grid[d] == (d ? process % grid[1] : process / grid[1])) << i;
    }
    MPI_Type_create_darray(6, process, 2, sizes, ways, blocks, grid, order, old->type,
                           &model->type);
    place_array(model, old, sizes, chosen, order);
}

static inline struct model random_basic(void) {
    MPI_Datatype types[] = {MPI_CHAR, MPI_SHORT, MPI_INT, MPI_DOUBLE};
    int choice = between(0, 3), bytes = 1 << choice;
    struct model model = {types[choice], malloc(sizeof(struct element)), 1, bytes, bytes,
                          .high = bytes, .combiner = MPI_COMBINER_NAMED};
    *model.elements = (struct element){0, bytes};
    return model;
}

// Its parts are freed already. The depth is at most 3.
static inline struct model random_model(int depth) {
    static const int combiners[] = {
        MPI_COMBINER_DUP,           MPI_COMBINER_CONTIGUOUS,     MPI_COMBINER_VECTOR,
        MPI_COMBINER_HVECTOR,       MPI_COMBINER_INDEXED,        MPI_COMBINER_HINDEXED,
        MPI_COMBINER_INDEXED_BLOCK, MPI_COMBINER_HINDEXED_BLOCK, MPI_COMBINER_STRUCT,
        MPI_COMBINER_STRUCT,        MPI_COMBINER_SUBARRAY,       MPI_COMBINER_DARRAY,
        MPI_COMBINER_RESIZED};
    if (depth == 0)
        return random_basic();
    int kind = combiners[between(0, sizeof combiners / sizeof *combiners - 1)];
    struct model old[3];
    for (int i = 0; i < 3; i++)
        old[i] = random_model(i == 0 ? depth - 1 : between(0, depth - 1));
    struct model model = {.elements = malloc(MOST_ELEMENTS * sizeof(struct element)),
                          .alignment = 1,
                          .combiner = kind,
                          .type_count = 1};
    if (kind == MPI_COMBINER_DUP) {
        MPI_Type_dup(old->type, &model.type);
        place(&model, old, 0, 1);
    } else if (kind == MPI_COMBINER_RESIZED) {
        MPI_Aint low = *addresses(&model, 1, -3, 3), extent = *addresses(&model, 1, -2, 20);
        MPI_Type_create_resized(old->type, low, extent, &model.type);
        place(&model, old, 0, 1);
        resize(&model, low, extent);
    } else if (kind == MPI_COMBINER_SUBARRAY || kind == MPI_COMBINER_DARRAY) {
        (kind == MPI_COMBINER_DARRAY ? make_darray : make_subarray)(&model, old);
    } else {
        (kind <= MPI_COMBINER_HVECTOR ? make_regular : make_listed)(&model, old);
    }
    if (!model.is_resized)
        model.high += -extent_of(&model) & (model.alignment - 1);
    for (int i = 0; i < 3; i++)
        discard(&old[i]);
    return model;
}
