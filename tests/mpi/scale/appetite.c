// SPDX-License-Identifier: GPL-3.0-or-later
// Prints what a frugal rank allocates for each kind of call. Whoever comes first pays for what a
// node shares, so the figure is the lower quartile of the ranks.
#include "tests/mpi/p2p/world.h"

#include <dlfcn.h>

static MPI_Group world, shuffled;
static MPI_Comm part, inter;
static MPI_Win window;

static void check_alike(MPI_Group one, MPI_Group other, int expected) {
    int likeness;
    MPI_Group_compare(one, other, &likeness);
    CHECK_EQUAL(expected, likeness);
}

static void start(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
}

static void collectives(void) {
    int sum = 1;
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Bcast(&sum, 1, MPI_INT, 1, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK_EQUAL(size, sum);
}

static void groups(void) {
    MPI_Group rest, all;
    MPI_Group_range_incl(world, 2, (int[][3]){{1, size - 1, 2}, {0, size - 1, 2}}, &shuffled);
    MPI_Group_excl(shuffled, 3, (int[]){5, 0, 2}, &rest);
    MPI_Group_union(rest, world, &all);
    check_alike(all, world, MPI_SIMILAR);
    int place;
    MPI_Group_translate_ranks(world, 1, &rank, shuffled, &place);
    CHECK_EQUAL(rank / 2 + (rank % 2 ? 0 : size / 2), place);
}

static void subcommunicators(void) {
    MPI_Comm comm;
    MPI_Comm_create(MPI_COMM_WORLD, shuffled, &comm);
    MPI_Comm_create_group(MPI_COMM_WORLD, shuffled, 0, &comm);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 3 == 0, rank, &part);
}

static void intercommunicators(void) {
    MPI_Comm merged;
    MPI_Group own, peers, others;
    MPI_Intercomm_create(part, 0, MPI_COMM_WORLD, rank % 3 == 0, 0, &inter);
    MPI_Comm_group(inter, &own);
    MPI_Comm_remote_group(inter, &peers);
    MPI_Group_difference(world, own, &others);
    check_alike(peers, others, MPI_IDENT);
    MPI_Intercomm_merge(inter, rank % 3, &merged);
    MPI_Barrier(merged);
}

static void topologies(void) {
    MPI_Comm comm;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, (int[]){1}, 0, &comm);
    MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &left, (int[]){1}, &right, &rank, MPI_INFO_NULL, 0,
                          &comm);
}

static void locks(void) {
    int *memory;
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, right, 0, window);
    MPI_Put(&rank, 1, MPI_INT, right, 0, 1, MPI_INT, window);
    MPI_Win_unlock(right, window);
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK_EQUAL(left, *memory);
}

static void epochs(void) {
    MPI_Group first;
    MPI_Group_incl(world, 1, (int[]){0}, &first);
    MPI_Win_post(rank == 0 ? shuffled : MPI_GROUP_EMPTY, 0, window);
    MPI_Win_start(first, 0, window);
    MPI_Win_complete(window);
    MPI_Win_wait(window);
    MPI_Win_free(&window);
}

static int compare_longs(const void *a, const void *b) {
    return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b);
}

static void measure(const char *name, void calls(void)) {
    long (*bytes_requested)(void) = dlsym(RTLD_DEFAULT, "bytes_requested");
    CHECK(bytes_requested);
    long before = bytes_requested();
    calls();
    long bytes = bytes_requested() - before, all[size];
    MPI_Gather(&bytes, 1, MPI_LONG, all, 1, MPI_LONG, 0, MPI_COMM_WORLD);
    if (rank > 0)
        return;
    qsort(all, size, sizeof *all, compare_longs);
    printf("%s %ld\n", name, all[size / 4]);
}

#define MEASURE(calls) measure(#calls, calls)

int main(void) {
    MEASURE(start);
    MEASURE(collectives);
    MEASURE(groups);
    MEASURE(subcommunicators);
    MEASURE(intercommunicators);
    MEASURE(topologies);
    MEASURE(locks);
    MEASURE(epochs);
    return MPI_Finalize();
}
