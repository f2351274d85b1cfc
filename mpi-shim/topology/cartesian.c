// SPDX-License-Identifier: LGPL-3.0-or-later
// Grids, whose ranks count in row-major order.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/topology/build.h"

struct axis {
    int size;
    int stride; // The difference in rank between neighbours.
    bool periodic;
};

struct grid {
    struct topology topology;
    int axis_count;
    struct axis axes[];
};

static const struct grid *grid_of(MPI_Comm comm) {
    return (const struct grid *)comm->topology;
}

static int coordinate_of(const struct axis *axis, int rank) {
    return rank / axis->stride % axis->size;
}

// Returns -1 beyond the ends of an axis that is not periodic.
static int wrap(const struct axis *axis, long coordinate) {
    if (axis->periodic)
        return (int)((coordinate % axis->size + axis->size) % axis->size);
    return coordinate >= 0 && coordinate < axis->size ? (int)coordinate : -1;
}

static int shifted(const struct axis *axis, int rank, long distance) {
    int from = coordinate_of(axis, rank);
    int to = wrap(axis, from + distance);
    return to < 0 ? MPI_PROC_NULL : rank + (to - from) * axis->stride;
}

static struct grid *new_grid(int axis_count) {
    size_t bytes = sizeof(struct grid) + axis_count * sizeof(struct axis);
    struct grid *grid = topology_new(MPI_CART, bytes, 2 * axis_count, 2 * axis_count);
    grid->axis_count = axis_count;
    return grid;
}

// Derives the strides from the axes' sizes, and the neighbours of `rank`.
static struct topology *complete_grid(struct grid *grid, int rank) {
    struct topology *topology = &grid->topology;
    int stride = 1;
    for (int i = grid->axis_count - 1; i >= 0; i--) {
        grid->axes[i].stride = stride;
        stride *= grid->axes[i].size;
    }
    for (int i = 0; i < topology->sources.count; i++) {
        topology->sources.ranks[i] = shifted(&grid->axes[i / 2], rank, i % 2 ? 1 : -1);
        topology->destinations.ranks[i] = topology->sources.ranks[i];
    }
    return topology;
}

// Gives the caller's rank in the grid, or MPI_UNDEFINED.
static int map_grid(MPI_Comm comm, int count, const int *dims, const int *periods, int *rank) {
    if (count < 0)
        return mpi_error(MPI_ERR_DIMS, "the number of dimensions is negative: %d", count);
    int error = check_array(dims, count) ?: check_array(periods, count);
    if (error)
        return error;
    long size = 1;
    for (int i = 0; i < count; i++) {
        if (dims[i] <= 0)
            return mpi_error(MPI_ERR_DIMS, "dimension %d has size %d", i, dims[i]);
        size *= dims[i];
        if (size > comm->size)
            return mpi_error(MPI_ERR_ARG, "the grid needs more than the communicator's %d ranks",
                             comm->size);
    }
    *rank = comm->rank < size ? comm->rank : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

DEFINE_CALL(Cart_map, comm, count, dims, periods, rank) {
    return map_grid(comm, count, dims, periods, rank);
}

DEFINE_CALL(Cart_create, comm, count, dims, periods, reorder, new_comm) {
    *new_comm = MPI_COMM_NULL;
    (void)reorder;
    int rank;
    int error = map_grid(comm, count, dims, periods, &rank);
    if (error)
        return error;
    if (rank == MPI_UNDEFINED)
        return topology_split(comm, MPI_UNDEFINED, NULL, new_comm);
    struct grid *grid = new_grid(count);
    for (int i = 0; i < count; i++)
        grid->axes[i] = (struct axis){.size = dims[i], .periodic = periods[i]};
    return topology_split(comm, 0, complete_grid(grid, rank), new_comm);
}

DEFINE_CALL(Cart_sub, comm, remain, new_comm) {
    *new_comm = MPI_COMM_NULL;
    int error =
        check_topology_kind(comm, MPI_CART) ?: check_array(remain, grid_of(comm)->axis_count);
    if (error)
        return error;
    const struct grid *whole = grid_of(comm);
    int count = 0;
    for (int i = 0; i < whole->axis_count; i++)
        count += remain[i] != 0;
    struct grid *part = new_grid(count);
    struct axis *next_axis = part->axes;
    int rank = 0;
    int origin = comm->rank; // The part's first member, which names it.
    for (int i = 0; i < whole->axis_count; i++) {
        if (!remain[i])
            continue;
        const struct axis *axis = &whole->axes[i];
        int coordinate = coordinate_of(axis, comm->rank);
        *next_axis++ = *axis;
        rank = rank * axis->size + coordinate;
        origin -= coordinate * axis->stride;
    }
    return topology_split(comm, origin, complete_grid(part, rank), new_comm);
}

DEFINE_CALL(Cartdim_get, comm, count) {
    return check_topology_kind(comm, MPI_CART) ?: give(count, grid_of(comm)->axis_count);
}

DEFINE_CALL(Cart_get, comm, room, dims, periods, coordinates) {
    int error = check_topology_kind(comm, MPI_CART) ?: check_array(dims, room);
    error = error ?: check_array(periods, room) ?: check_array(coordinates, room);
    for (int i = 0; !error && i < room && i < grid_of(comm)->axis_count; i++) {
        const struct axis *axis = &grid_of(comm)->axes[i];
        dims[i] = axis->size;
        periods[i] = axis->periodic;
        coordinates[i] = coordinate_of(axis, comm->rank);
    }
    return error;
}

DEFINE_CALL(Cart_coords, comm, rank, room, coordinates) {
    int error = check_topology_kind(comm, MPI_CART)
                    ?: check_member(rank, comm->size) ?: check_array(coordinates, room);
    for (int i = 0; !error && i < room && i < grid_of(comm)->axis_count; i++)
        coordinates[i] = coordinate_of(&grid_of(comm)->axes[i], rank);
    return error;
}

static int rank_at(const struct grid *grid, const int *coordinates, int *rank) {
    int sum = 0;
    for (int i = 0; i < grid->axis_count; i++) {
        int coordinate = wrap(&grid->axes[i], coordinates[i]);
        if (coordinate < 0)
            return mpi_error(MPI_ERR_ARG, "coordinate %d is outside dimension %d, of size %d",
                             coordinates[i], i, grid->axes[i].size);
        sum += coordinate * grid->axes[i].stride;
    }
    *rank = sum;
    return MPI_SUCCESS;
}

DEFINE_CALL(Cart_rank, comm, coordinates, rank) {
    int error =
        check_topology_kind(comm, MPI_CART) ?: check_array(coordinates, grid_of(comm)->axis_count);
    return error ?: rank_at(grid_of(comm), coordinates, rank);
}

DEFINE_CALL(Cart_shift, comm, direction, distance, source, destination) {
    int error = check_topology_kind(comm, MPI_CART);
    if (!error && (direction < 0 || direction >= grid_of(comm)->axis_count))
        error = mpi_error(MPI_ERR_DIMS, "the grid has no dimension %d", direction);
    if (error)
        return error;
    *source = shifted(&grid_of(comm)->axes[direction], comm->rank, -(long)distance);
    *destination = shifted(&grid_of(comm)->axes[direction], comm->rank, distance);
    return MPI_SUCCESS;
}
