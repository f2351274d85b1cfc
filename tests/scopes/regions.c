// SPDX-License-Identifier: GPL-3.0-or-later
// Random singles, nowaits and barriers of several scopes, before, during and after MPI. Plain
// accesses check each promise of order, so that ThreadSanitizer checks it too.
// ranks: 1 2 5 23
// hosts: 2+2 3+1+2
// hlsrun: --topology 'package:2 l3:1 numa:2 core:3 pu:1'
#include "tests/mpi/p2p/world.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>

enum {
    STEPS = 400,
    MOST_RANKS = 23
};

static int node_count, notes[MOST_RANKS], cache_count, numa_count;
static atomic_int tickets, claims[3 * STEPS];
static unsigned char *block;
#pragma hls node(node_count)
#pragma hls node(notes, tickets, block) concurrent
#pragma hls cache(cache_count, claims) level(3) concurrent
#pragma hls numa(numa_count)

static unsigned long long seed = 1;
static int node_size, ticket, node_singles, numa_singles, nowaits;

static void nested_singles(void) {
    node_singles++;
    notes[ticket] = node_singles;
#pragma hls single(node_count)
    {
        for (int i = 0; i < node_size; i++)
            CHECK_EQUAL(node_singles, notes[i]);
#pragma hls single(notes, node_count)
        node_count++;
    }
    CHECK_EQUAL(node_singles, node_count);
}

// Ranks match singles by their order, not by their line.
static void singles_on_two_lines(void) {
    if (ticket % 2) {
#pragma hls single(numa_count)
        numa_count += 1;
    } else {
#pragma hls single(numa_count)
        numa_count -= -1;
    }
    CHECK_EQUAL(++numa_singles, numa_count);
}

static void nowait(void) {
#pragma hls single(claims) nowait
    claims[nowaits]++;
    nowaits++;
}

// The L3 is wider than the NUMA domain here.
static void widest_barrier(void) {
    __atomic_add_fetch(&cache_count, 1, __ATOMIC_RELAXED);
#pragma hls barrier(numa_count, cache_count)
    int arrivals = cache_count;
    for (int i = 0; i < nowaits; i++)
        CHECK_EQUAL(1, claims[i]);
#pragma hls single(cache_count)
    {
        CHECK_EQUAL(arrivals, cache_count);
        cache_count = 0;
    }
}

static void hand_a_block_round(void) {
    size_t bytes = 1 + random_below(&seed, 1 << random_below(&seed, 16));
    int resizer = (int)random_below(&seed, node_size), freer = (int)random_below(&seed, node_size);
#pragma hls single(block)
    fill_pattern(block = malloc(bytes), bytes, 1);
    if (ticket == resizer)
        block = realloc(block, 3 * bytes);
#pragma hls barrier(block)
    check_pattern(block, bytes, 1);
    CHECK_EQUAL(0, (uintptr_t)block % 16);
#pragma hls barrier(block)
    if (ticket == freer)
        free(block);
}

static void random_regions(void) {
    void (*steps[])(void) = {nested_singles, singles_on_two_lines, nowait,
                             nowait,         widest_barrier,       hand_a_block_round};
    for (int step = 0; step < STEPS; step++)
        steps[random_below(&seed, 6)]();
    widest_barrier();
}

// Ranks that are parked at the region keep their collective moving.
static void progress_while_parked(void) {
    static int ones[5000];
    MPI_Request request;
    MPI_Comm node;
    int place;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place);
    ones[4999] = 1;
    MPI_Iallreduce(MPI_IN_PLACE, ones, 5000, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
#pragma hls single(node_count)
    {
        CHECK_EQUAL(0, place);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Barrier(MPI_COMM_SELF);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQUAL(size, ones[4999]);
}

// Nobody waits for a `nowait`: its body goes on until the other ranks have passed it.
static void nowait_does_not_wait(void) {
    static atomic_int passed;
#pragma hls node(passed) concurrent
#pragma hls single(passed) nowait
    while (passed < node_size - 1)
        sched_yield();
    passed++;
}

int main(void) {
    ticket = tickets++;
#pragma hls barrier(tickets)
    node_size = tickets;
    random_regions();
    start_world(MPI_THREAD_SINGLE);
    random_regions();
    progress_while_parked();
    nowait_does_not_wait();
    MPI_Finalize();
    random_regions();
    return 0;
}
