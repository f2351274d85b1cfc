// SPDX-License-Identifier: LGPL-3.0-or-later
// A type's layout in a file whose basic types have other sizes than in memory. The standard
// defines it as the result of the same constructor calls on a machine that has those sizes and no
// alignment, so this file repeats the calls with runs of bytes for the basic types.
#include "mpi-shim/io/representation.h"
#include "runtime/job/memory.h"

#include <limits.h>
#include <stdlib.h>

struct recipe {
    int combiner;
    int integer_count;
    int address_count;
    int type_count;
    int *integers;
    MPI_Aint *addresses;
    MPI_Datatype *types;
};

static struct recipe envelope_of(MPI_Datatype type) {
    struct recipe recipe = {0};
    PMPI_Type_get_envelope(type, &recipe.integer_count, &recipe.address_count, &recipe.type_count,
                           &recipe.combiner);
    return recipe;
}

bool is_derived(MPI_Datatype type) {
    int combiner = envelope_of(type).combiner;
    return combiner != MPI_COMBINER_NAMED && combiner != MPI_COMBINER_F90_INTEGER &&
           combiner != MPI_COMBINER_F90_REAL && combiner != MPI_COMBINER_F90_COMPLEX;
}

static int follow(const struct recipe *recipe, MPI_Datatype *parts, MPI_Datatype *made) {
    const int *integers = recipe->integers;
    const MPI_Aint *addresses = recipe->addresses;
    int count = integers[0];
    const int *rest = &integers[1];
    switch (recipe->combiner) {
    case MPI_COMBINER_DUP:
        return PMPI_Type_dup(*parts, made);
    case MPI_COMBINER_CONTIGUOUS:
        return PMPI_Type_contiguous(count, *parts, made);
    case MPI_COMBINER_VECTOR:
        return PMPI_Type_vector(count, rest[0], rest[1], *parts, made);
    case MPI_COMBINER_HVECTOR:
        return PMPI_Type_create_hvector(count, rest[0], addresses[0], *parts, made);
    case MPI_COMBINER_INDEXED:
        return PMPI_Type_indexed(count, rest, &rest[count], *parts, made);
    case MPI_COMBINER_HINDEXED:
        return PMPI_Type_create_hindexed(count, rest, addresses, *parts, made);
    case MPI_COMBINER_INDEXED_BLOCK:
        return PMPI_Type_create_indexed_block(count, rest[0], &rest[1], *parts, made);
    case MPI_COMBINER_HINDEXED_BLOCK:
        return PMPI_Type_create_hindexed_block(count, rest[0], addresses, *parts, made);
    case MPI_COMBINER_STRUCT:
        return PMPI_Type_create_struct(count, rest, addresses, parts, made);
    case MPI_COMBINER_SUBARRAY:
        return PMPI_Type_create_subarray(count, rest, &rest[count], &rest[2 * count],
                                         rest[3 * count], *parts, made);
    case MPI_COMBINER_DARRAY:
        count = integers[2];
        rest = &integers[3];
        return PMPI_Type_create_darray(integers[0], integers[1], count, rest, &rest[count],
                                       &rest[2 * count], &rest[3 * count], rest[4 * count], *parts,
                                       made);
    default:
        return PMPI_Type_create_resized(*parts, addresses[0], addresses[1], made);
    }
}

static int store_derived(const struct representation *representation, MPI_Datatype type,
                         MPI_Datatype *stored) {
    struct recipe recipe = envelope_of(type);
    // One more of each, so that `follow` may read the first before it looks at the combiner.
    recipe.integers = hls_allocate(recipe.integer_count + 1, sizeof *recipe.integers);
    recipe.addresses = hls_allocate(recipe.address_count + 1, sizeof *recipe.addresses);
    recipe.types = hls_allocate(recipe.type_count + 1, sizeof(MPI_Datatype));
    MPI_Datatype *parts = hls_allocate(recipe.type_count + 1, sizeof(MPI_Datatype));
    PMPI_Type_get_contents(type, recipe.integer_count, recipe.address_count, recipe.type_count,
                           recipe.integers, recipe.addresses, recipe.types);
    int error = MPI_SUCCESS;
    for (int i = 0; i < recipe.type_count && !error; i++)
        error = stored_type(representation, recipe.types[i], &parts[i]);
    error = error ?: follow(&recipe, parts, stored);
    for (int i = 0; i < recipe.type_count; i++) {
        if (parts[i])
            type_release(parts[i]);
        if (is_derived(recipe.types[i]))
            PMPI_Type_free(&recipe.types[i]);
    }
    free(parts);
    free(recipe.types);
    free(recipe.addresses);
    free(recipe.integers);
    return error;
}

static int store_basic(const struct representation *representation, MPI_Datatype type,
                       MPI_Datatype *stored) {
    MPI_Aint extent = 0;
    int code = representation->extent(type, &extent, representation->state);
    if (code != MPI_SUCCESS || extent <= 0 || extent > INT_MAX)
        return mpi_error(MPI_ERR_CONVERSION,
                         "the extent function of '%s' returned %d and an extent of %td",
                         representation->name, code, extent);
    return PMPI_Type_contiguous((int)extent, MPI_BYTE, stored);
}

int stored_type(const struct representation *representation, MPI_Datatype type,
                MPI_Datatype *stored) {
    bool derived = representation->extent && is_derived(type);
    // MPI_LB and MPI_UB, which have no size, must go on marking bounds.
    if (!representation->extent || (!derived && type->size == 0)) {
        object_retain(&type->object);
        *stored = type;
        return MPI_SUCCESS;
    }
    int error = derived ? store_derived(representation, type, stored)
                        : store_basic(representation, type, stored);
    return error ?: PMPI_Type_commit(stored);
}

int stored_size(const struct representation *representation, MPI_Datatype type, size_t *size) {
    MPI_Datatype stored;
    int error = stored_type(representation, type, &stored);
    if (error)
        return error;
    *size = stored->size;
    type_release(stored);
    return MPI_SUCCESS;
}
