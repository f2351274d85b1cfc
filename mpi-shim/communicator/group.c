// SPDX-License-Identifier: LGPL-3.0-or-later
// Groups: their life, and questions about them.
#include "mpi-shim/communicator/comm.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <stdlib.h>

PREDEFINED_STORAGE(ompi_predefined_group_t, struct ompi_group_t, 256);

struct ompi_predefined_group_t ompi_mpi_group_null = {
    .value.object = PREDEFINED_OBJECT(OBJECT_NULL, 0),
};
struct ompi_predefined_group_t ompi_mpi_group_empty = {
    .value = {PREDEFINED_OBJECT(OBJECT_GROUP, 1), .rank = MPI_UNDEFINED},
};

FORTRAN_CONVERSIONS(Group, MPI_Group, OBJECT_GROUP, MPI_GROUP_NULL, MPI_GROUP_EMPTY)

int check_group(MPI_Group group) {
    return object_is(group, OBJECT_GROUP) ? MPI_SUCCESS
                                          : mpi_error(MPI_ERR_GROUP, "the group is null or freed");
}

MPI_Group group_create(int *members, int size) {
    if (size == 0) {
        free(members);
        return MPI_GROUP_EMPTY;
    }
    MPI_Group group = hls_allocate(1, sizeof *group);
    *group = (struct ompi_group_t){NEW_OBJECT(OBJECT_GROUP), size, MPI_UNDEFINED, members[0],
                                   .stride = size > 1 ? members[1] - members[0] : 1};
    bool is_progression = true;
    for (int i = 0; i < size; i++) {
        is_progression &= members[i] == group->first + (long)i * group->stride;
        if (members[i] == self.rank)
            group->rank = i;
    }
    if (is_progression)
        free(members);
    else
        group->members = hls_resize(members, size, sizeof *members);
    return group;
}

void group_release(MPI_Group group) {
    if (!object_release(&group->object))
        return;
    free((void *)group->members);
    object_free(&group->object);
}

int *group_places(MPI_Group group) {
    int *places = hls_resize(NULL, hls_job->size, sizeof *places);
    for (int rank = 0; rank < hls_job->size; rank++)
        places[rank] = MPI_UNDEFINED;
    for (int i = 0; i < group->size; i++)
        places[group_world_rank(group, i)] = i;
    return places;
}

int group_count_on_node(MPI_Group group) {
    int count = 0;
    for (int member = 0; member < group->size; member++)
        count += hls_index_of(group_world_rank(group, member)) != HLS_NO_INDEX;
    return count;
}

int group_compare(MPI_Group one, MPI_Group other) {
    if (one->size != other->size)
        return MPI_UNEQUAL;
    int *places = group_places(other);
    int result = MPI_IDENT;
    for (int i = 0; i < one->size && result != MPI_UNEQUAL; i++) {
        int place = places[group_world_rank(one, i)];
        if (place != i)
            result = place == MPI_UNDEFINED ? MPI_UNEQUAL : MPI_SIMILAR;
    }
    free(places);
    return result;
}

int PMPI_Group_size(MPI_Group group, int *size) {
    ENTER_MPI();
    int error = check_group(group) ?: check_given(size);
    if (!error)
        *size = group->size;
    return world_result(error);
}

int PMPI_Group_rank(MPI_Group group, int *rank) {
    ENTER_MPI();
    int error = check_group(group) ?: check_given(rank);
    if (!error)
        *rank = group->rank;
    return world_result(error);
}

int PMPI_Group_compare(MPI_Group one, MPI_Group other, int *result) {
    ENTER_MPI();
    int error = check_group(one) ?: check_group(other) ?: check_given(result);
    if (!error)
        *result = group_compare(one, other);
    return world_result(error);
}

int PMPI_Group_translate_ranks(MPI_Group from, int count, const int ranks[], MPI_Group to,
                               int translated[]) {
    ENTER_MPI();
    int error = check_group(from) ?: check_group(to);
    if (!error && (count < 0 || (count > 0 && (!ranks || !translated))))
        error = mpi_error(MPI_ERR_ARG, "the count is negative or an array is NULL");
    if (error)
        return world_result(error);
    int *places = group_places(to);
    for (int i = 0; i < count && !error; i++) {
        if (ranks[i] == MPI_PROC_NULL)
            translated[i] = MPI_PROC_NULL;
        else if (!(error = check_group_rank(from, ranks[i])))
            translated[i] = places[group_world_rank(from, ranks[i])];
    }
    free(places);
    return world_result(error);
}

int PMPI_Group_free(MPI_Group *group) {
    ENTER_MPI();
    int error = check_group(group ? *group : NULL);
    if (error)
        return world_result(error);
    group_release(*group);
    *group = MPI_GROUP_NULL;
    return MPI_SUCCESS;
}
