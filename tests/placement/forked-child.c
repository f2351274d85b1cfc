// SPDX-License-Identifier: GPL-3.0-or-later
// A child can grow a heap, whatever the other ranks were doing in the runtime when it was forked.
// ranks: 2
// hlsrun: --topology "core:2 pu:1"
// timeout: 30
#include "include/hls.h"
#include "tests/check.h"

#include <mpi.h>
#include <sys/wait.h>
#include <unistd.h>

static int first, second;
#pragma hls core(first, second)

static void fork_children(void) {
    for (int i = 0; i < 100; i++) {
        pid_t child = fork();
        if (child == 0)
            _exit(hls_malloc(HLS_KIND_HIGH_BW, 64 << 20) == NULL);
        int status;
        CHECK_EQUAL(child, waitpid(child, &status, 0));
        CHECK_EQUAL(0, status);
    }
}

// Each single looks its variable up anew.
static void alternate_singles(void) {
    for (int i = 0; i < 1000; i++) {
#pragma hls single(first)
        first++;
#pragma hls single(second)
        second++;
    }
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    hls_free(hls_malloc(HLS_KIND_HIGH_BW, 100));
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        fork_children();
    MPI_Request end;
    MPI_Ibarrier(MPI_COMM_WORLD, &end);
    for (int has_ended = 0; !has_ended; MPI_Test(&end, &has_ended, MPI_STATUS_IGNORE))
        if (rank == 1)
            alternate_singles();
    return MPI_Finalize();
}
