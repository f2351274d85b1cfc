// SPDX-License-Identifier: LGPL-3.0-or-later
// Groups: their life, and questions about them.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/comm.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"

PREDEFINED_STORAGE(ompi_predefined_group_t, struct ompi_group_t, 256);

struct ompi_predefined_group_t ompi_mpi_group_null = {
    .value.object = PREDEFINED_OBJECT(OBJECT_NULL, 0),
};
struct ompi_predefined_group_t ompi_mpi_group_empty = {
    .value = {PREDEFINED_OBJECT(OBJECT_GROUP, 1), .rank = MPI_UNDEFINED, .stride = 1},
};

FORTRAN_CONVERSIONS(Group, MPI_Group, OBJECT_GROUP, MPI_GROUP_NULL, MPI_GROUP_EMPTY)

int check_group(MPI_Group group) {
    return object_is(group, OBJECT_GROUP) ? MPI_SUCCESS
                                          : mpi_error(MPI_ERR_GROUP, "the group is null or freed");
}

struct survey {
    struct listener listener;
    struct ompi_group_t group;
    bool is_progression;
};

static void survey_member(struct listener *listener, int world_rank) {
    struct survey *survey = (struct survey *)listener;
    struct ompi_group_t *group = &survey->group;
    if (listener->count == 0)
        group->first = world_rank;
    else if (listener->count == 1 && world_rank != group->first)
        group->stride = world_rank - group->first;
    survey->is_progression &= world_rank == group->first + (long)listener->count * group->stride;
    if (world_rank == self.rank)
        group->rank = listener->count;
}

MPI_Group group_create(reciter *members, const void *subject) {
    struct survey survey = {
        {survey_member, 0}, {NEW_OBJECT(OBJECT_GROUP), .rank = MPI_UNDEFINED, .stride = 1}, true};
    members(subject, &survey.listener);
    if (survey.listener.count == 0)
        return MPI_GROUP_EMPTY;
    MPI_Group group = hls_allocate(1, sizeof *group);
    *group = survey.group;
    group->size = survey.listener.count;
    if (!survey.is_progression)
        group->roster = roster_share(members, subject);
    return group;
}

void group_release(MPI_Group group) {
    if (!object_release(&group->object))
        return;
    if (group->roster)
        roster_release(group->roster);
    object_free(&group->object);
}

int group_rank_of(MPI_Group group, int world_rank) {
    if (group->roster)
        return roster_rank_of(group->roster, world_rank);
    int distance = world_rank - group->first;
    int rank = distance / group->stride;
    return distance % group->stride == 0 && rank >= 0 && rank < group->size ? rank : MPI_UNDEFINED;
}

int group_first_outside(MPI_Group part, MPI_Group whole) {
    for (int member = 0; member < part->size; member++)
        if (!group_has(whole, group_world_rank(part, member)))
            return member;
    return MPI_UNDEFINED;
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
    for (int i = 0; i < one->size; i++)
        if (group_world_rank(one, i) != group_world_rank(other, i))
            return group_first_outside(one, other) == MPI_UNDEFINED ? MPI_SIMILAR : MPI_UNEQUAL;
    return MPI_IDENT;
}

DEFINE_CALL(Group_size, group, size) {
    return give(size, group->size);
}

DEFINE_CALL(Group_rank, group, rank) {
    return give(rank, group->rank);
}

DEFINE_CALL(Group_compare, one, other, result) {
    return give(result, group_compare(one, other));
}

DEFINE_CALL(Group_translate_ranks, from, count, ranks, to, translated) {
    if (count < 0 || (count > 0 && (!ranks || !translated)))
        return mpi_error(MPI_ERR_ARG, "the count is negative or an array is NULL");
    int error = MPI_SUCCESS;
    for (int i = 0; i < count && !error; i++) {
        if (ranks[i] == MPI_PROC_NULL)
            translated[i] = MPI_PROC_NULL;
        else if (!(error = check_group_rank(from, ranks[i])))
            translated[i] = group_rank_of(to, group_world_rank(from, ranks[i]));
    }
    return error;
}

DEFINE_CALL(Group_free, group) {
    group_release(*group);
    return give(group, MPI_GROUP_NULL);
}
