// SPDX-License-Identifier: LGPL-3.0-or-later
// Groups made from other groups.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/comm.h"

enum choice {
    EXCLUDE,
    INCLUDE
};

// All of `front`, and then the members of `source` that are, or are not, in `filter`.
struct combination {
    MPI_Group front;
    MPI_Group source;
    enum choice choice;
    MPI_Group filter;
};

static void recite_combination(const void *subject, struct listener *listener) {
    const struct combination *combination = subject;
    for (int i = 0; i < combination->front->size; i++)
        recite(listener, group_world_rank(combination->front, i));
    for (int i = 0; i < combination->source->size; i++) {
        int world_rank = group_world_rank(combination->source, i);
        if (group_has(combination->filter, world_rank) == (combination->choice == INCLUDE))
            recite(listener, world_rank);
    }
}

MPI_Group group_concatenate(MPI_Group front, MPI_Group back) {
    return group_create(recite_combination,
                        &(struct combination){front, back, EXCLUDE, MPI_GROUP_EMPTY});
}

static int combine(struct combination combination, MPI_Group *group) {
    return give(group, group_create(recite_combination, &combination));
}

DEFINE_CALL(Group_union, one, other, group) {
    return combine((struct combination){one, other, EXCLUDE, one}, group);
}

DEFINE_CALL(Group_intersection, one, other, group) {
    return combine((struct combination){MPI_GROUP_EMPTY, one, INCLUDE, other}, group);
}

DEFINE_CALL(Group_difference, one, other, group) {
    return combine((struct combination){MPI_GROUP_EMPTY, one, EXCLUDE, other}, group);
}

// One of `ranks` and `ranges` is given.
struct selection {
    MPI_Group source;
    int count;
    const int *ranks;
    int (*ranges)[3];
};

struct range {
    long first;
    long last;
    long stride;
};

static struct range nth_range(const struct selection *selection, int number) {
    if (selection->ranks)
        return (struct range){selection->ranks[number], selection->ranks[number], 1};
    const int *range = selection->ranges[number];
    return (struct range){range[0], range[1], range[2]};
}

static long count_steps(struct range range) {
    return range.first == range.last ? 0 : (range.last - range.first) / range.stride;
}

static int check_range(MPI_Group source, struct range range) {
    if (range.stride == 0 || (range.last - range.first) * range.stride < 0)
        return mpi_error(MPI_ERR_ARG, "stride %ld does not lead from %ld to %ld", range.stride,
                         range.first, range.last);
    return check_group_rank(source, (int)range.first)
               ?: check_group_rank(source, (int)(range.first + count_steps(range) * range.stride));
}

// Stops once it has more than the source, which is enough to show a repeated rank.
static void recite_selection(const void *subject, struct listener *listener) {
    const struct selection *selection = subject;
    MPI_Group source = selection->source;
    for (int i = 0; i < selection->count && listener->count <= source->size; i++) {
        struct range range = nth_range(selection, i);
        for (long step = 0, steps = count_steps(range); step <= steps; step++)
            recite(listener, group_world_rank(source, (int)(range.first + step * range.stride)));
    }
}

static int select_members(struct selection selection, enum choice choice, MPI_Group *group) {
    MPI_Group source = selection.source;
    if (selection.count < 0 || (selection.count > 0 && !selection.ranks && !selection.ranges))
        return mpi_error(MPI_ERR_ARG, "the count is negative or the array is NULL");
    int error = MPI_SUCCESS;
    for (int i = 0; i < selection.count && !error; i++)
        error = check_range(source, nth_range(&selection, i));
    if (error)
        return error;
    MPI_Group named = group_create(recite_selection, &selection);
    if (named->roster && named->roster->repeated != MPI_UNDEFINED)
        error = mpi_error(MPI_ERR_RANK, "rank %d is listed twice",
                          group_rank_of(source, named->roster->repeated));
    else if (choice == EXCLUDE)
        error = combine((struct combination){MPI_GROUP_EMPTY, source, EXCLUDE, named}, group);
    else
        *group = group_retain(named);
    group_release(named);
    return error;
}

DEFINE_CALL(Group_incl, source, count, ranks, group) {
    struct selection selection = {source, count, .ranks = ranks};
    return select_members(selection, INCLUDE, group);
}

DEFINE_CALL(Group_excl, source, count, ranks, group) {
    struct selection selection = {source, count, .ranks = ranks};
    return select_members(selection, EXCLUDE, group);
}

DEFINE_CALL(Group_range_incl, source, count, ranges, group) {
    struct selection selection = {source, count, .ranges = ranges};
    return select_members(selection, INCLUDE, group);
}

DEFINE_CALL(Group_range_excl, source, count, ranges, group) {
    struct selection selection = {source, count, .ranges = ranges};
    return select_members(selection, EXCLUDE, group);
}
