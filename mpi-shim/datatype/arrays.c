// SPDX-License-Identifier: LGPL-3.0-or-later
// Parts of arrays of several dimensions. Each dimension wraps the type of the faster ones.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/datatype/derived.h"

#include <sys/param.h>

// The indices start, start + period, ... of a dimension begin blocks, of which the last may be cut.
struct selection {
    ptrdiff_t size;
    ptrdiff_t start;
    ptrdiff_t block;
    ptrdiff_t period;
};

// Takes over the caller's reference to `inner`.
static MPI_Datatype select_along(MPI_Datatype inner, struct selection part) {
    struct builder builder = {.derived.scaffold = inner};
    ptrdiff_t room = part.size - part.start;
    ptrdiff_t whole = room < part.block ? 0 : (room - part.block) / part.period + 1;
    ptrdiff_t rest_start = part.start + whole * part.period;
    builder_add(&builder, part.start * inner->extent, whole, part.period * inner->extent,
                part.block, inner);
    builder_add(&builder, rest_start * inner->extent, 1, 0, MAX(part.size - rest_start, 0), inner);
    builder_set_bounds(&builder, 0, part.size * inner->extent);
    return builder_finish(&builder);
}

static int check_array(int dimensions, bool arrays_given, int order) {
    if (dimensions < 1)
        return mpi_error(MPI_ERR_ARG, "an array cannot have %d dimensions", dimensions);
    if (!arrays_given)
        return mpi_error(MPI_ERR_ARG, "an argument that describes the dimensions is NULL");
    if (order != MPI_ORDER_C && order != MPI_ORDER_FORTRAN)
        return mpi_error(MPI_ERR_ARG, "%d is not an order of dimensions", order);
    return MPI_SUCCESS;
}

DEFINE_CALL(Type_create_subarray, dimensions, sizes, lengths, starts, order, old, type) {
    int error = check_array(dimensions, sizes && lengths && starts, order);
    for (int i = 0; i < dimensions && !error; i++)
        if (sizes[i] < 1 || lengths[i] < 0 || starts[i] < 0 || starts[i] > sizes[i] - lengths[i])
            error = mpi_error(MPI_ERR_ARG, "%d items from %d do not fit dimension %d of size %d",
                              lengths[i], starts[i], i, sizes[i]);
    if (error)
        return error;
    object_retain(&old->object);
    *type = old;
    for (int step = 0; step < dimensions; step++) {
        int i = order == MPI_ORDER_FORTRAN ? step : dimensions - 1 - step;
        *type =
            select_along(*type, (struct selection){sizes[i], starts[i], lengths[i], sizes[i] + 1L});
    }
    (*type)->derived->recipe.combiner = MPI_COMBINER_SUBARRAY;
    recipe_add_integers(*type, &dimensions, 1);
    recipe_add_integers(*type, sizes, dimensions);
    recipe_add_integers(*type, lengths, dimensions);
    recipe_add_integers(*type, starts, dimensions);
    recipe_add_integers(*type, &order, 1);
    recipe_add_types(*type, &old, 1);
    return MPI_SUCCESS;
}

// Returns 0 for a distribution that is not valid.
static ptrdiff_t block_size(int size, int distribution, int argument, int processes) {
    bool is_default = argument == MPI_DISTRIBUTE_DFLT_DARG;
    if (size < 1 || processes < 1)
        return 0;
    if (distribution == MPI_DISTRIBUTE_NONE)
        return processes == 1 ? size : 0;
    if (distribution == MPI_DISTRIBUTE_CYCLIC)
        return is_default ? 1 : MAX(argument, 0);
    if (distribution != MPI_DISTRIBUTE_BLOCK)
        return 0;
    if (is_default)
        return howmany((ptrdiff_t)size, processes);
    return (ptrdiff_t)argument * processes >= size ? argument : 0;
}

DEFINE_CALL(Type_create_darray, size, rank, dimensions, sizes, distributions, arguments, grid,
            order, old, type) {
    int error = check_array(dimensions, sizes && distributions && arguments && grid, order);
    long processes = 1;
    for (int i = 0; i < dimensions && !error && processes <= size; processes *= grid[i++])
        if (!block_size(sizes[i], distributions[i], arguments[i], grid[i]))
            error = mpi_error(MPI_ERR_ARG, "dimension %d cannot be distributed like that", i);
    if (!error && (processes != size || rank < 0 || rank >= size))
        error = mpi_error(MPI_ERR_ARG, "rank %d of %d does not fit the grid", rank, size);
    if (error)
        return error;
    object_retain(&old->object);
    *type = old;
    for (int step = 0; step < dimensions; step++) {
        int i = order == MPI_ORDER_FORTRAN ? step : dimensions - 1 - step;
        int position = rank; // The grid is in C order, whatever the array's.
        for (int faster = dimensions - 1; faster > i; faster--)
            position /= grid[faster];
        ptrdiff_t block = block_size(sizes[i], distributions[i], arguments[i], grid[i]);
        *type = select_along(*type, (struct selection){sizes[i], position % grid[i] * block, block,
                                                       grid[i] * block});
    }
    (*type)->derived->recipe.combiner = MPI_COMBINER_DARRAY;
    recipe_add_integers(*type, (int[]){size, rank, dimensions}, 3);
    recipe_add_integers(*type, sizes, dimensions);
    recipe_add_integers(*type, distributions, dimensions);
    recipe_add_integers(*type, arguments, dimensions);
    recipe_add_integers(*type, grid, dimensions);
    recipe_add_integers(*type, &order, 1);
    recipe_add_types(*type, &old, 1);
    return MPI_SUCCESS;
}
