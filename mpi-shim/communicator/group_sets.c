// SPDX-License-Identifier: LGPL-3.0-or-later
// Groups made from other groups.
#include "mpi-shim/communicator/comm.h"
#include "runtime/job/memory.h"

#include <stdlib.h>

enum choice {
    EXCLUDE,
    INCLUDE
};

// All of `front`, and then the members of `source` that are, or are not, in `filter`.
static int combine(MPI_Group front, MPI_Group source, enum choice choice, MPI_Group filter,
                   MPI_Group *group) {
    int error = check_group(source) ?: check_group(filter) ?: check_given(group);
    if (error)
        return error;
    int *members = hls_allocate(front->size + source->size, sizeof *members);
    int size = 0;
    for (; size < front->size; size++)
        members[size] = group_world_rank(front, size);
    int *places = group_places(filter);
    for (int i = 0; i < source->size; i++)
        if ((places[group_world_rank(source, i)] != MPI_UNDEFINED) == (choice == INCLUDE))
            members[size++] = group_world_rank(source, i);
    free(places);
    *group = group_create(members, size);
    return MPI_SUCCESS;
}

int PMPI_Group_union(MPI_Group one, MPI_Group other, MPI_Group *group) {
    ENTER_MPI();
    return world_result(combine(one, other, EXCLUDE, one, group));
}

int PMPI_Group_intersection(MPI_Group one, MPI_Group other, MPI_Group *group) {
    ENTER_MPI();
    return world_result(combine(MPI_GROUP_EMPTY, one, INCLUDE, other, group));
}

int PMPI_Group_difference(MPI_Group one, MPI_Group other, MPI_Group *group) {
    ENTER_MPI();
    return world_result(combine(MPI_GROUP_EMPTY, one, EXCLUDE, other, group));
}

struct picking {
    MPI_Group source;
    bool *picked;
    int *members;
    int size;
};

static int pick(struct picking *picking, int rank) {
    int error = check_group_rank(picking->source, rank);
    if (error || picking->picked[rank])
        return error ?: mpi_error(MPI_ERR_RANK, "rank %d is listed twice", rank);
    picking->picked[rank] = true;
    picking->members[picking->size++] = group_world_rank(picking->source, rank);
    return MPI_SUCCESS;
}

static int pick_range(struct picking *picking, const int range[3]) {
    long first = range[0], last = range[1], stride = range[2];
    if (stride == 0 || (last - first) * stride < 0)
        return mpi_error(MPI_ERR_ARG, "stride %ld does not lead from %ld to %ld", stride, first,
                         last);
    int error = MPI_SUCCESS;
    for (long i = 0; i <= (last - first) / stride && !error; i++)
        error = pick(picking, (int)(first + i * stride));
    return error;
}

// One of `ranks` and `ranges` is given.
static int select_members(MPI_Group source, enum choice choice, int count, const int *ranks,
                          int (*ranges)[3], MPI_Group *group) {
    int error = check_group(source) ?: check_given(group);
    if (!error && (count < 0 || (count > 0 && !ranks && !ranges)))
        error = mpi_error(MPI_ERR_ARG, "the count is negative or the array is NULL");
    if (error)
        return error;
    struct picking picking = {source, hls_allocate(source->size, sizeof(bool)),
                              hls_allocate(source->size, sizeof(int)), 0};
    for (int i = 0; i < count && !error; i++)
        error = ranks ? pick(&picking, ranks[i]) : pick_range(&picking, ranges[i]);
    if (choice == EXCLUDE) {
        picking.size = 0;
        for (int i = 0; i < source->size; i++)
            if (!picking.picked[i])
                picking.members[picking.size++] = group_world_rank(source, i);
    }
    free(picking.picked);
    if (error)
        free(picking.members);
    else
        *group = group_create(picking.members, picking.size);
    return error;
}

int PMPI_Group_incl(MPI_Group source, int count, const int ranks[], MPI_Group *group) {
    ENTER_MPI();
    return world_result(select_members(source, INCLUDE, count, ranks, NULL, group));
}

int PMPI_Group_excl(MPI_Group source, int count, const int ranks[], MPI_Group *group) {
    ENTER_MPI();
    return world_result(select_members(source, EXCLUDE, count, ranks, NULL, group));
}

int PMPI_Group_range_incl(MPI_Group source, int count, int ranges[][3], MPI_Group *group) {
    ENTER_MPI();
    return world_result(select_members(source, INCLUDE, count, NULL, ranges, group));
}

int PMPI_Group_range_excl(MPI_Group source, int count, int ranges[][3], MPI_Group *group) {
    ENTER_MPI();
    return world_result(select_members(source, EXCLUDE, count, NULL, ranges, group));
}
