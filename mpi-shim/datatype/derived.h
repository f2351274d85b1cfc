// SPDX-License-Identifier: LGPL-3.0-or-later
// Datatypes that the user builds.
#pragma once

#include "mpi-shim/datatype/datatype.h"
#include "mpi-shim/datatype/layout.h"

// What the user may change about any type.
struct annotations {
    struct attributes *attributes;
    bool is_named;
    char name[MPI_MAX_OBJECT_NAME];
};

// The arguments of the constructor, as MPI_Type_get_contents gives them. It holds the types.
struct recipe {
    int combiner;
    int integer_count;
    int address_count;
    int type_count;
    int *integers;
    MPI_Aint *addresses;
    MPI_Datatype *types;
};

struct derived {
    struct recipe recipe;
    struct annotations annotations;
    int handles; // The user's, as opposed to those of operations and of other types.
    // What the layout points to, besides the layouts of the recipe's types.
    MPI_Datatype scaffold;
    struct layout **loops;
    size_t loop_count;
};

// Collects the blocks of a new type. It starts zeroed.
struct builder {
    struct ompi_datatype_t type;
    struct derived derived;
    ptrdiff_t upper_bound;
    ptrdiff_t true_upper_bound;
    bool has_bounds;
    struct piece *pieces;
    size_t piece_count;
    size_t capacity;
};

// Adds `count` blocks, `stride` bytes apart, each of `length` elements of `old`.
void builder_add(struct builder *builder, ptrdiff_t displacement, size_t count, ptrdiff_t stride,
                 size_t length, MPI_Datatype old);

void builder_set_bounds(struct builder *builder, ptrdiff_t lower_bound, ptrdiff_t extent);

// The caller then gives the type its recipe.
MPI_Datatype builder_finish(struct builder *builder);

void recipe_add_integers(MPI_Datatype type, const int *integers, int count);
void recipe_add_addresses(MPI_Datatype type, const MPI_Aint *addresses, int count);
void recipe_add_types(MPI_Datatype type, const MPI_Datatype *types, int count);

// Calls `visit` for each run of one predefined type in `count` elements of `type`, in order, until
// it returns true. Pairs are taken apart.
typedef bool signature_visitor(void *context, MPI_Datatype basic, size_t count);
bool visit_signature(MPI_Datatype type, size_t count, signature_visitor *visit, void *context);

// Whether the user may not free it.
bool type_is_permanent(MPI_Datatype type);
