// SPDX-License-Identifier: GPL-3.0-or-later
// Groups and the communicators made from them have the members that plain lists say, in order.
// ranks: 1 2 3 9 70
// hosts: 2+2 3+1+4
#include "tests/mpi/p2p/world.h"

#include <stdbool.h>

enum {
    MOST_RANKS = 70
};

struct list {
    int size;
    int ranks[MOST_RANKS]; // In MPI_COMM_WORLD.
};

static unsigned long long seed = 1;
static MPI_Group world;
static struct list everyone;

static int place_in(const struct list *list, int member) {
    for (int i = 0; i < list->size; i++)
        if (list->ranks[i] == member)
            return i;
    return MPI_UNDEFINED;
}

// `front`, and then the members of `source` that are, or are not, in `filter`.
static struct list filtered(struct list front, const struct list *source, bool inside,
                            const struct list *filter) {
    for (int i = 0; i < source->size; i++)
        if ((place_in(filter, source->ranks[i]) != MPI_UNDEFINED) == inside)
            front.ranks[front.size++] = source->ranks[i];
    return front;
}

static struct list random_list(void) {
    struct list list = everyone;
    for (int i = size - 1; i > 0; i--) {
        int other = (int)random_below(&seed, i + 1), member = list.ranks[i];
        list.ranks[i] = list.ranks[other];
        list.ranks[other] = member;
    }
    list.size = (int)random_below(&seed, size + 1);
    return list;
}

static MPI_Group group_of(const struct list *list) {
    MPI_Group group;
    MPI_Group_incl(world, list->size, list->ranks, &group);
    return group;
}

// This and the next free their handle.
static void check_group(MPI_Group group, struct list list) {
    int number, members[MOST_RANKS];
    MPI_Group_size(group, &number);
    CHECK_EQUAL(list.size, number);
    MPI_Group_rank(group, &number);
    CHECK_EQUAL(place_in(&list, rank), number);
    MPI_Group_translate_ranks(group, list.size, everyone.ranks, world, members);
    CHECK(memcmp(members, list.ranks, list.size * sizeof *members) == 0);
    MPI_Group_compare(group, world, &number);
    bool is_sorted = memcmp(list.ranks, everyone.ranks, size * sizeof *members) == 0;
    CHECK_EQUAL(list.size < size ? MPI_UNEQUAL : is_sorted ? MPI_IDENT : MPI_SIMILAR, number);
    MPI_Group_free(&group);
}

static void check_comm(MPI_Comm comm, const struct list *local, const struct list *peers) {
    CHECK_EQUAL(place_in(local, rank) == MPI_UNDEFINED || peers->size == 0, comm == MPI_COMM_NULL);
    if (comm == MPI_COMM_NULL)
        return;
    MPI_Group group;
    MPI_Comm_group(comm, &group);
    check_group(group, *local);
    MPI_Comm copy;
    MPI_Request request;
    MPI_Comm_idup(comm, &copy, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    int likeness, members[MOST_RANKS];
    MPI_Comm_compare(comm, copy, &likeness);
    CHECK_EQUAL(MPI_CONGRUENT, likeness);
    MPI_Iallgather(&rank, 1, MPI_INT, members, 1, MPI_INT, copy, &request);
    MPI_Comm_free(&comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&copy);
    CHECK(memcmp(members, peers->ranks, peers->size * sizeof *members) == 0);
}

static void check_sets(struct list one, struct list other) {
    MPI_Group first = group_of(&one), second = group_of(&other), result;
    MPI_Group_union(first, second, &result);
    check_group(result, filtered(one, &other, false, &one));
    MPI_Group_intersection(first, second, &result);
    check_group(result, filtered((struct list){0}, &one, true, &other));
    MPI_Group_difference(first, second, &result);
    check_group(result, filtered((struct list){0}, &one, false, &other));
    MPI_Group_excl(world, one.size, one.ranks, &result);
    check_group(result, filtered((struct list){0}, &everyone, false, &one));
    check_group(first, one);
    check_group(second, other);
}

static void check_ranges(void) {
    int first = (int)random_below(&seed, size), last = (int)random_below(&seed, size);
    int stride = (1 + (int)random_below(&seed, 3)) * (last < first ? -1 : 1);
    struct list list = {0};
    for (int member = first; (last - member) * stride >= 0; member += stride)
        list.ranks[list.size++] = member;
    MPI_Group result;
    MPI_Group_range_incl(world, 1, (int[][3]){{first, last, stride}}, &result);
    check_group(result, list);
    MPI_Group_range_excl(world, 1, (int[][3]){{first, last, stride}}, &result);
    check_group(result, filtered((struct list){0}, &everyone, false, &list));
}

// Each group keeps those of its members that are in `kept`, in their old order.
static void check_intercomm(MPI_Comm inter, const struct list *own, const struct list *other,
                            bool high, struct list kept) {
    struct list local = filtered((struct list){0}, own, true, &kept);
    struct list remote = filtered((struct list){0}, other, true, &kept);
    MPI_Comm comm;
    MPI_Comm_split(inter, place_in(&kept, rank) == MPI_UNDEFINED ? MPI_UNDEFINED : 5, 0, &comm);
    check_comm(comm, &local, &remote);
    MPI_Group group = group_of(&local);
    MPI_Comm_create(inter, group, &comm);
    MPI_Group_free(&group);
    check_comm(comm, &local, &remote);
    MPI_Intercomm_merge(inter, high, &comm);
    struct list merged =
        high ? filtered(*other, own, true, own) : filtered(*own, other, true, other);
    check_comm(comm, &merged, &merged);
    check_comm(inter, own, other);
}

static void check_communicators(struct list chosen, struct list kept) {
    struct list rest = filtered((struct list){0}, &everyone, false, &chosen);
    bool is_chosen = place_in(&chosen, rank) != MPI_UNDEFINED;
    const struct list *own = is_chosen ? &chosen : &rest, *other = is_chosen ? &rest : &chosen;
    MPI_Comm comm, inter;
    MPI_Group group = group_of(&chosen);
    MPI_Comm_create(MPI_COMM_WORLD, group, &comm);
    check_comm(comm, &chosen, &chosen);
    MPI_Comm_create_group(MPI_COMM_WORLD, group, 3, &comm);
    check_comm(comm, &chosen, &chosen);
    MPI_Comm_create_group(MPI_COMM_WORLD, is_chosen ? group : MPI_GROUP_NULL, 3, &comm);
    check_comm(comm, &chosen, &chosen);
    MPI_Group_free(&group);
    MPI_Comm_split(MPI_COMM_WORLD, is_chosen, place_in(&chosen, rank), &comm);
    if (other->size > 0) {
        MPI_Intercomm_create(comm, own->size - 1, MPI_COMM_WORLD, other->ranks[other->size - 1], 3,
                             &inter);
        check_intercomm(inter, own, other, is_chosen, kept);
    }
    check_comm(comm, own, own);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    for (; everyone.size < size; everyone.size++)
        everyone.ranks[everyone.size] = everyone.size;
    for (int step = 0; step < 5 + 200 / size; step++) {
        struct list one = random_list(), other = random_list();
        check_sets(one, other);
        check_ranges();
        check_communicators(one, other);
    }
    return MPI_Finalize();
}
