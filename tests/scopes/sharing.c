// SPDX-License-Identifier: GPL-3.0-or-later
// Prints which ranks see each scope's variable at one address. It also checks that `single` runs
// once for them, and that Open MPI's hardware splits agree.
#include "tests/mpi/p2p/world.h"

static int node, socket, numa, numa2, numa3, l1, l2, l3, l4, l5, llc, core;
#pragma hls node(node)
#pragma hls socket(socket)
#pragma hls numa(numa)
#pragma hls numa(numa2) level(2)
#pragma hls numa(numa3) level(3)
#pragma hls cache(l1)
#pragma hls cache(l2) level(2)
#pragma hls cache(l3) level(3)
#pragma hls cache(l4) level(4)
#pragma hls cache(l5) level(5)
#pragma hls cache(llc) level(llc)
#pragma hls core(core)

static void show(const char *name, const int *variable, int split_type) {
    const int *all[size];
    char letters[size + 1];
    MPI_Allgather(&variable, sizeof *all, MPI_BYTE, all, sizeof *all, MPI_BYTE, MPI_COMM_WORLD);
    int instances = 0, sharers = 0;
    for (int i = 0; i < size; i++) {
        int lowest = 0;
        while (all[lowest] != all[i])
            lowest++;
        letters[i] = (char)(lowest == i ? 'a' + instances++ % 26 : letters[lowest]);
        sharers += all[i] == variable;
        if (i == rank)
            CHECK_EQUAL(lowest + 1, *variable);
    }
    if (split_type != MPI_UNDEFINED && !getenv("SITE")) { // That MPI sees the real machine.
        MPI_Comm part;
        int members;
        MPI_Comm_split_type(MPI_COMM_WORLD, split_type, 0, MPI_INFO_NULL, &part);
        MPI_Allreduce(&(int){1}, &members, 1, MPI_INT, MPI_SUM, part);
        CHECK_EQUAL(sharers, members);
    }
    if (rank == 0)
        printf("%s %d %.*s\n", name, instances, size, letters);
}

#define PRAGMA(text) _Pragma(#text)
#define SHOW(variable, split_type) \
    PRAGMA(hls single(variable))   \
    (variable) += rank + 1;        \
    show(#variable, &(variable), split_type)

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    SHOW(node, MPI_COMM_TYPE_SHARED);
    SHOW(socket, OMPI_COMM_TYPE_SOCKET);
    SHOW(numa, OMPI_COMM_TYPE_NUMA);
    SHOW(numa2, MPI_UNDEFINED);
    SHOW(numa3, MPI_UNDEFINED);
    SHOW(l1, OMPI_COMM_TYPE_L1CACHE);
    SHOW(l2, OMPI_COMM_TYPE_L2CACHE);
    SHOW(l3, OMPI_COMM_TYPE_L3CACHE);
    SHOW(l4, MPI_UNDEFINED);
    SHOW(l5, MPI_UNDEFINED);
    SHOW(llc, MPI_UNDEFINED);
    SHOW(core, OMPI_COMM_TYPE_CORE);
    return MPI_Finalize();
}
