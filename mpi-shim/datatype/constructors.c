// SPDX-License-Identifier: LGPL-3.0-or-later
// The constructors that list or repeat blocks.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/datatype/derived.h"

// An array argument that is NULL stands for the scalar beside it.
struct blocks {
    int combiner;
    int count;
    const int *lengths;
    int length;
    const int *indices;
    const MPI_Aint *displacements;
    const MPI_Datatype *types;
    MPI_Datatype type;
};

static int check_length(int length) {
    return length >= 0 ? MPI_SUCCESS
                       : mpi_error(MPI_ERR_ARG, "block length %d is negative", length);
}

static MPI_Datatype finish(struct builder *builder, int combiner, MPI_Datatype old) {
    builder->derived.recipe.combiner = combiner;
    MPI_Datatype type = builder_finish(builder);
    recipe_add_types(type, &old, old != NULL);
    return type;
}

static int make_vector(int combiner, int count, int length, MPI_Aint stride, MPI_Datatype old,
                       MPI_Datatype *type) {
    int error = check_count(count) ?: check_length(length);
    if (error)
        return error;
    struct builder builder = {0};
    builder_add(&builder, 0, count,
                combiner == MPI_COMBINER_HVECTOR ? stride : stride * old->extent, length, old);
    *type = finish(&builder, combiner, old);
    int integers[] = {count, length, (int)stride};
    recipe_add_integers(*type, integers,
                        combiner == MPI_COMBINER_VECTOR    ? 3
                        : combiner == MPI_COMBINER_HVECTOR ? 2
                                                           : 1);
    recipe_add_addresses(*type, &stride, combiner == MPI_COMBINER_HVECTOR);
    return MPI_SUCCESS;
}

DEFINE_CALL(Type_contiguous, count, old, type) {
    return make_vector(MPI_COMBINER_CONTIGUOUS, count, 1, 1, old, type);
}

DEFINE_CALL(Type_vector, count, length, stride, old, type) {
    return make_vector(MPI_COMBINER_VECTOR, count, length, stride, old, type);
}

DEFINE_CALL(Type_create_hvector, count, length, stride, old, type) {
    return make_vector(MPI_COMBINER_HVECTOR, count, length, stride, old, type);
}

static bool has_one_length(const struct blocks *blocks) {
    return blocks->combiner == MPI_COMBINER_INDEXED_BLOCK ||
           blocks->combiner == MPI_COMBINER_HINDEXED_BLOCK;
}

static int check_blocks(const struct blocks *blocks) {
    bool is_struct = blocks->combiner == MPI_COMBINER_STRUCT;
    int error = check_count(blocks->count) ?: check_length(blocks->length);
    if (error || blocks->count == 0)
        return error;
    if ((!blocks->lengths && !has_one_length(blocks)) || (is_struct && !blocks->types) ||
        (!blocks->indices && !blocks->displacements))
        return mpi_error(MPI_ERR_ARG, "an array of %d blocks is NULL", blocks->count);
    for (int i = 0; i < blocks->count && blocks->lengths && !error; i++)
        error = check_length(blocks->lengths[i])
                    ?: (is_struct ? check_any_type(blocks->types[i]) : MPI_SUCCESS);
    return error;
}

static int make_listed(struct blocks blocks, MPI_Datatype *type) {
    int error = check_blocks(&blocks);
    if (error)
        return error;
    struct builder builder = {0};
    for (int i = 0; i < blocks.count; i++) {
        MPI_Datatype old = blocks.types ? blocks.types[i] : blocks.type;
        MPI_Aint at = blocks.indices ? blocks.indices[i] * old->extent : blocks.displacements[i];
        builder_add(&builder, at, 1, 0, blocks.lengths ? blocks.lengths[i] : blocks.length, old);
    }
    *type = finish(&builder, blocks.combiner, blocks.type);
    recipe_add_integers(*type, &blocks.count, 1);
    recipe_add_integers(*type, &blocks.length, has_one_length(&blocks));
    recipe_add_integers(*type, blocks.lengths, blocks.lengths ? blocks.count : 0);
    recipe_add_integers(*type, blocks.indices, blocks.indices ? blocks.count : 0);
    recipe_add_addresses(*type, blocks.displacements, blocks.displacements ? blocks.count : 0);
    recipe_add_types(*type, blocks.types, blocks.types ? blocks.count : 0);
    return MPI_SUCCESS;
}

#define LISTED(combiner, ...) \
    make_listed((struct blocks){MPI_COMBINER_##combiner, count, __VA_ARGS__}, type)

DEFINE_CALL(Type_indexed, count, lengths, indices, old, type) {
    return LISTED(INDEXED, .lengths = lengths, .indices = indices, .type = old);
}

DEFINE_CALL(Type_create_hindexed, count, lengths, displacements, old, type) {
    return LISTED(HINDEXED, .lengths = lengths, .displacements = displacements, .type = old);
}

DEFINE_CALL(Type_create_indexed_block, count, length, indices, old, type) {
    return LISTED(INDEXED_BLOCK, .length = length, .indices = indices, .type = old);
}

DEFINE_CALL(Type_create_hindexed_block, count, length, displacements, old, type) {
    return LISTED(HINDEXED_BLOCK, .length = length, .displacements = displacements, .type = old);
}

DEFINE_CALL(Type_create_struct, count, lengths, displacements, types, type) {
    return LISTED(STRUCT, .lengths = lengths, .displacements = displacements, .types = types);
}

DEFINE_CALL(Type_create_resized, old, lower_bound, extent, type) {
    struct builder builder = {0};
    builder_add(&builder, 0, 1, 0, 1, old);
    builder_set_bounds(&builder, lower_bound, extent);
    *type = finish(&builder, MPI_COMBINER_RESIZED, old);
    recipe_add_addresses(*type, (MPI_Aint[]){lower_bound, extent}, 2);
    return MPI_SUCCESS;
}

DEFINE_CALL(Type_dup, old, type) {
    struct builder builder = {.type.committed = old->committed};
    builder_add(&builder, 0, 1, 0, 1, old);
    *type = finish(&builder, MPI_COMBINER_DUP, old);
    int error = attributes_copy(type_as_owner(old), type_as_owner(*type));
    if (error) {
        type_release(*type);
        *type = MPI_DATATYPE_NULL;
    }
    return error;
}

// The names that MPI 3 removed.
