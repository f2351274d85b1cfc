// SPDX-License-Identifier: GPL-3.0-or-later
// Puts, gets and accumulates with derived types, between fences and between posts and starts.
// ranks: 1 2 4
// hosts: 2+2 1+2+1
#include "tests/mpi/p2p/world.h"

enum {
    COUNT = 5000
};
static int exposed[2 * COUNT], local[3 * COUNT], fetched[COUNT];
static MPI_Datatype pairs, triples;

static MPI_Group group_of(int member) {
    MPI_Group world, one;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 1, &member, &one);
    MPI_Group_free(&world);
    return one;
}

static void with_fences(MPI_Win window) {
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
    MPI_Put(local, 1, triples, right, 1, 1, pairs, window);
    MPI_Put(local, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    for (int target = 0; target < size; target++)
        MPI_Accumulate(local, 1, triples, target, 0, 1, pairs, MPI_SUM, window);
    MPI_Win_fence(0, window);
    MPI_Get(fetched, COUNT, MPI_INT, right, 1, 1, pairs, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    for (int i = 0; i < COUNT; i++) {
        CHECK_EQUAL(3 * i * size + size * (size - 1) / 2, exposed[2 * i]);
        CHECK_EQUAL(3 * i + left, exposed[2 * i + 1]);
        CHECK_EQUAL(3 * i + rank, fetched[i]);
    }
}

static void with_posts(MPI_Win window, int round) {
    MPI_Group origins = group_of(left), targets = group_of(right);
    for (int i = 0; i < 2 * COUNT; i++)
        exposed[i] = round;
    MPI_Win_post(origins, 0, window);
    MPI_Win_start(targets, 0, window);
    MPI_Get_accumulate(local, COUNT, MPI_INT, fetched, COUNT, MPI_INT, right, 0, 1, pairs,
                       round % 2 ? MPI_MAX : MPI_REPLACE, window);
    MPI_Win_complete(window);
    if (round < 2)
        MPI_Win_wait(window);
    for (int done = round < 2; !done;)
        MPI_Win_test(window, &done);
    for (int i = 0; i < COUNT; i++) {
        CHECK_EQUAL(round, fetched[i]);
        CHECK_EQUAL(round % 2 && round > i + left ? round : i + left, exposed[2 * i]);
    }
    MPI_Group_free(&origins);
    MPI_Group_free(&targets);
}

// The pair type has padding, so even a plain array of it is not contiguous.
static void locate_maximum(void) {
    struct {
        double value;
        int index;
    } best[3] = {{-1, -1}, {-1, -1}, {-1, -1}}, mine[3] = {{rank, rank}, {-rank, rank}, {1, rank}};
    MPI_Win window;
    MPI_Win_create(best, sizeof best, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    for (int target = 0; target < size; target++)
        MPI_Accumulate(mine, 3, MPI_DOUBLE_INT, target, 0, 3, MPI_DOUBLE_INT, MPI_MAXLOC, window);
    MPI_Win_fence(0, window);
    CHECK(best[0].index == size - 1 && best[1].index == 0 && best[2].index == 0);
    MPI_Win_free(&window);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    for (int i = 0; i < 3 * COUNT; i++)
        local[i] = i + rank;
    MPI_Type_vector(COUNT, 1, 2, MPI_INT, &pairs);
    MPI_Type_vector(COUNT, 1, 3, MPI_INT, &triples);
    MPI_Type_commit(&pairs);
    MPI_Type_commit(&triples);
    MPI_Win window;
    MPI_Win_create(exposed, sizeof exposed, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    with_fences(window);
    for (int round = 0; round < 4; round++)
        with_posts(window, round);
    MPI_Win_free(&window);
    locate_maximum();
    return MPI_Finalize();
}
