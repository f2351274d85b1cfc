// SPDX-License-Identifier: GPL-3.0-or-later
// The blocks of a gather across nodes do not pile up at a root that comes late.
// ranks: 201
// hosts: 1+200
#include "tests/mpi/p2p/world.h"

#include <malloc.h>
#include <stdbool.h>

enum {
    BLOCK = 60000, // Small enough to be sent without waiting for the receiver.
    MOST_HELD_BLOCKS = 80,
    TAG_STARTED = 1,
};

static unsigned char block[BLOCK];

#if !__GLIBC_PREREQ(2, 33)
#define mallinfo2 mallinfo
#endif

static long heap_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return (long)(heap.uordblks + heap.hblkhd);
}

static void check_blocks(const unsigned char *blocks, int count, int first_rank) {
    for (int i = 0; i < count; i++)
        check_pattern(blocks + (size_t)i * BLOCK, BLOCK, first_rank + i);
}

static void gather_late(unsigned char *blocks) {
    long before = heap_in_use();
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Request request;
    if (rank > 0) {
        MPI_Igather(block, BLOCK, MPI_BYTE, NULL, 0, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
        MPI_Send(NULL, 0, MPI_BYTE, 0, TAG_STARTED, MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        return;
    }
    for (int other = 1; other < size; other++)
        MPI_Recv(NULL, 0, MPI_BYTE, other, TAG_STARTED, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK(heap_in_use() - before < (long)MOST_HELD_BLOCKS * BLOCK);
    MPI_Igather(block, BLOCK, MPI_BYTE, blocks, BLOCK, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    check_blocks(blocks, size, 0);
}

// Rank 0 is the root, and ranks 1 and 2 stand by.
static void gather_between_groups(unsigned char *blocks) {
    const int receivers = 3;
    bool sends = rank >= receivers;
    MPI_Comm own, inter;
    MPI_Comm_split(MPI_COMM_WORLD, sends, rank, &own);
    MPI_Intercomm_create(own, 0, MPI_COMM_WORLD, sends ? 0 : receivers, 0, &inter);
    int receiving_role = rank == 0 ? MPI_ROOT : MPI_PROC_NULL;
    MPI_Gather(block, BLOCK, MPI_BYTE, blocks, BLOCK, MPI_BYTE, sends ? 0 : receiving_role, inter);
    if (rank == 0)
        check_blocks(blocks, size - receivers, receivers);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&own);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    fill_pattern(block, BLOCK, rank);
    unsigned char *blocks = malloc(rank == 0 ? (size_t)size * BLOCK : 1);
    CHECK(blocks);
    gather_late(blocks);
    gather_between_groups(blocks);
    free(blocks);
    return MPI_Finalize();
}
