// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/mpi/mixed.h"

#include "arch.h"
#include "runtime/site/mpi/objects.h"

#include <stdlib.h>
#include <sys/mman.h>

// The arguments with which a datatype was made.
struct recipe {
    int combiner;
    MPI_Count *numbers; // The integers, then the addresses, or else the large counts.
    MPI_Datatype *types;
    MPI_Count type_count;
};

_Atomic bool has_wide_types;

// The older calls refuse a type that was made with large counts.
__attribute__((weak, visibility("default"))) int
PMPI_Type_get_envelope_c(MPI_Datatype type, MPI_Count *integers, MPI_Count *addresses,
                         MPI_Count *counts, MPI_Count *types, int *combiner);
__attribute__((weak, visibility("default"))) int
PMPI_Type_get_contents_c(MPI_Datatype type, MPI_Count integer_room, MPI_Count address_room,
                         MPI_Count count_room, MPI_Count type_room, int integers[],
                         MPI_Aint addresses[], MPI_Count counts[], MPI_Datatype types[]);

struct envelope {
    MPI_Count integers, addresses, counts, types;
    int combiner;
};

static struct envelope envelope_of(MPI_Datatype type) {
    struct envelope sizes = {0};
    if (PMPI_Type_get_envelope_c) {
        PMPI_Type_get_envelope_c(type, &sizes.integers, &sizes.addresses, &sizes.counts,
                                 &sizes.types, &sizes.combiner);
        return sizes;
    }
    int integers, addresses, types;
    PMPI_Type_get_envelope(type, &integers, &addresses, &types, &sizes.combiner);
    return (struct envelope){integers, addresses, 0, types, sizes.combiner};
}

// Takes a derived type.
static struct recipe recipe_of(MPI_Datatype type) {
    struct envelope sizes = envelope_of(type);
    int *integers = hls_allocate(sizes.integers + 1, sizeof *integers);
    MPI_Aint *addresses = hls_allocate(sizes.addresses + 1, sizeof *addresses);
    struct recipe recipe = {
        sizes.combiner,
        hls_allocate(sizes.integers + sizes.addresses + sizes.counts + 1, sizeof(MPI_Count)),
        hls_allocate(sizes.types + 1, sizeof(MPI_Datatype)), sizes.types};
    MPI_Count *rest = recipe.numbers + sizes.integers;
    if (PMPI_Type_get_contents_c)
        PMPI_Type_get_contents_c(type, sizes.integers, sizes.addresses, sizes.counts, sizes.types,
                                 integers, addresses, rest + sizes.addresses, recipe.types);
    else
        PMPI_Type_get_contents(type, (int)sizes.integers, (int)sizes.addresses, (int)sizes.types,
                               integers, addresses, recipe.types);
    for (MPI_Count i = 0; i < sizes.integers; i++)
        recipe.numbers[i] = integers[i];
    for (MPI_Count i = 0; i < sizes.addresses; i++)
        rest[i] = addresses[i];
    free(integers);
    free(addresses);
    return recipe;
}

// Those of Fortran's kinds are made of no other, and must not be freed either.
static bool is_derived(MPI_Datatype type) {
    return envelope_of(type).types > 0;
}

static void free_recipe(struct recipe recipe) {
    for (MPI_Count i = 0; i < recipe.type_count; i++)
        if (is_derived(recipe.types[i]))
            PMPI_Type_free(&recipe.types[i]);
    free(recipe.numbers);
    free(recipe.types);
}

static MPI_Count count_blocks(const struct recipe *recipe) {
    bool has_addresses =
        recipe->combiner == MPI_COMBINER_STRUCT || recipe->combiner == MPI_COMBINER_HINDEXED ||
        recipe->combiner == MPI_COMBINER_HINDEXED_BLOCK || recipe->combiner == MPI_COMBINER_HVECTOR;
    return has_addresses ? recipe->numbers[0] : 1;
}

// The other combiners repeat a type by its extent, and a mixed one can hardly be repeated.
static struct piece block_of_recipe(const struct recipe *recipe, const char *address, MPI_Count i) {
    const MPI_Count *numbers = recipe->numbers;
    MPI_Count count = 1, distance = 0;
    if (recipe->combiner == MPI_COMBINER_STRUCT || recipe->combiner == MPI_COMBINER_HINDEXED) {
        count = numbers[1 + i];
        distance = numbers[1 + numbers[0] + i];
    } else if (recipe->combiner == MPI_COMBINER_HINDEXED_BLOCK) {
        count = numbers[1];
        distance = numbers[2 + i];
    } else if (recipe->combiner == MPI_COMBINER_HVECTOR) {
        count = numbers[1];
        distance = i * numbers[2];
    }
    return measure((char *)((uintptr_t)address + distance), count,
                   recipe->types[recipe->combiner == MPI_COMBINER_STRUCT ? i : 0]);
}

static bool spans_shared_data(const struct piece *piece) {
    return piece->span > 0 && (hls_range_holds(hls_segment.data, piece->first) ||
                               hls_segment.data.start - (uintptr_t)piece->first < piece->span);
}

void visit_shared_parts(const struct piece *piece, void (*visit)(struct piece part, void *context),
                        void *context) {
    if (is_shared_piece(piece)) {
        visit(*piece, context);
        return;
    }
    if (piece->is_dense || !spans_shared_data(piece) || !is_derived(piece->type))
        return;
    struct recipe recipe = recipe_of(piece->type);
    for (MPI_Count element = 0; element < piece->count; element++) {
        char *address = (char *)((uintptr_t)piece->address + element * piece->extent);
        for (MPI_Count i = 0; i < count_blocks(&recipe); i++) {
            struct piece block = block_of_recipe(&recipe, address, i);
            visit_shared_parts(&block, visit, context);
        }
    }
    free_recipe(recipe);
}

static bool is_private_address(const char *address) {
    return !hls_range_holds(hls_segment.data, address) &&
           msync((char *)address - (uintptr_t)address % HLS_PAGE_SIZE, 1, MS_ASYNC) == 0;
}

// With such a type, a buffer that begins in private memory may lead to HLS data, or the reverse.
// One that is made of the addresses of private memory is for MPI_BOTTOM, which is watched anyway.
static bool is_wide(MPI_Datatype type) {
    struct piece piece = measure(NULL, 1, type);
    size_t far = hls_segment.data.size / 2;
    return piece.span > far || (piece.span > 0 && (size_t)labs((intptr_t)piece.first) > far &&
                                !is_private_address(piece.first));
}

INTERCEPT(Type_commit, (MPI_Datatype * type), (type)) {
    int error = real_Type_commit(type);
    if (!error && !has_wide_types && is_wide(*type) && !atomic_exchange(&has_wide_types, true))
        watch_all_buffers(1);
    return note_handle(error, type, "MPI_Type_commit");
}
