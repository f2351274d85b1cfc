#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# With no option, the first write outside a single stops the job, whoever or whatever makes it.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

build -O2 -fopenmp -Wno-unused-result <<'EOF'
#include <pthread.h>
#include <sys/stat.h>
enum { N = 1 << 20 };
static double table[N], *block, local, source[N];
static struct stat status;
#pragma hls node(table, block, status)
#pragma hls numa(local)
__attribute__((noinline)) static void scale(double *values) {
    values[N / 2] *= 2; // pointer
}
static inline void my_fread(void *to, FILE *from) {
    fread(to, 8, N, from); // wrapper
}
static void *write_blindly(void *unused) {
    table[7] = 1; // masked
    return unused;
}
static void write_in_handler(int number) {
    table[8] = number; // handler
}
static void run(void) {
#pragma hls single(block)
    {
        block = calloc(N, sizeof *block);
#pragma omp parallel for num_threads(2)
        for (int i = 0; i < N; i++)
            table[i] = i;
    }
    CASE(rescale) for (int i = 0; i < N; i++) table[i] /= 2; // rescale
    CASE(pointer) scale(table);
    CASE(heap) if (rank == 3) block[5]++; // heap
    CASE(allocate) block = malloc(8); // allocate
    CASE(root) if (rank == 0) table[N - 1] = 3; // root
    CASE(stat) stat(".", &status); // stat
    CASE(wrapper) my_fread(table, fopen("/dev/zero", "r")); // caller
    CASE(worker) {
#pragma omp parallel for num_threads(2)
        for (int i = 0; i < 2; i++)
            if (i == 1 && rank == 0) table[N - 2] = 0; // worker
    }
    CASE(masked) {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, NULL);
        pthread_t thread;
        pthread_create(&thread, NULL, write_blindly, NULL);
        pthread_join(thread, NULL);
    }
    CASE(handler) {
        struct sigaction action = {.sa_handler = write_in_handler};
        sigfillset(&action.sa_mask);
        sigaction(SIGUSR1, &action, NULL);
        raise(SIGUSR1);
    }
    CASE(wider) {
#pragma hls single(local)
        table[0] += 1; // wider
    }
    CASE(narrower) {
#pragma hls single(table)
        local = 1; // narrower
    }
    CASE(receive) {
        for (int peer = 1; rank == 0 && peer < size; peer++)
            MPI_Send(source, N, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD);
        if (rank > 0) MPI_Recv(table, N, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // receive
    }
    CASE(reduce) MPI_Reduce_local(source, block, N, MPI_DOUBLE, MPI_SUM); // reduce
    CASE(accumulate) {
        MPI_Win w;
        MPI_Win_create(table, sizeof table, 8, MPI_INFO_NULL, MPI_COMM_WORLD, &w);
        MPI_Win_fence(0, w);
        MPI_Accumulate(source, 1, MPI_DOUBLE, rank, 0, 1, MPI_DOUBLE, MPI_SUM, w); // accumulate
        MPI_Win_fence(0, w);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}
EOF

stop_each() {
    for case in rescale pointer root worker masked handler wrapper; do
        expect_stop $case "wrote to 'table' outside 'single' at .*; move the write into a 'single'"
    done
    expect_match "program.c:$(line_of wrapper), called from program.c:$(line_of caller)" err
    expect_stop heap "wrote to a heap block of 'block' outside"
    expect_stop allocate "wrote to 'block' outside"
    expect_stop stat "wrote to 'status' outside"
    expect_stop wider "wrote to 'table' of scope node in a 'single' of another" "${domains[@]}"
    expect_stop narrower "wrote to 'local' of scope numa in a 'single' of another" "${domains[@]}"
    expect_stop receive "had MPI_Recv write to the same bytes of 'table' .* MPI_Bcast"
    expect_stop reduce "had MPI_Reduce_local write to the same bytes of a heap block of 'block'"
    expect_stop accumulate "had MPI_Accumulate write to the same bytes of 'table'"
    CASE=none expect_status 0 hlsrun -n 4 ./program
}
declare -a domains=(--topology 'numa:2 core:2 pu:1')
each_way stop_each

# These are right: no other rank shares the data, or the two scopes have the same ranks.
CASE=rescale expect_status 0 hlsrun -n 1 ./program
CASE=wider expect_status 0 hlsrun -n 2 --topology 'numa:1 core:2 pu:1' ./program
CASE=rescale expect_status 0 hlsrun -n 4 --no-check ./program
