#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Correct programs run as they would without the checks.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

build -O2 -fopenmp <<'EOF'
#include <dirent.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
enum { N = 3000, ROUNDS = 20, ROWS = 600 };
static int table[N], own;
#pragma hls node(table)
#pragma hls core(own)
static struct { int parts[8]; pthread_mutex_t lock; long sum; } tally = {.lock = PTHREAD_MUTEX_INITIALIZER};
static int slices[2][N], turns[N], **rows;
static _Atomic int ticks, flag;
#pragma hls node(tally, slices, turns, rows, ticks, flag) concurrent
static volatile int seen;
static void read_in_handler(int number) {
    seen = table[number] + (write(open("/dev/null", O_WRONLY), table, 4) == 4);
}
static void tick(int number) {
    ticks += number > 0;
}
static void handle(int number, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}
static void use_threads_and_system(void) {
    for (int round = 1; round <= 3; round++) {
#pragma hls single(table)
        {
#pragma omp parallel for num_threads(3)
            for (int i = 0; i < N; i++)
                table[i] = round;
            DIR *folder = opendir(".");
            char *name = getcwd(NULL, 0);
            assert(readdir(folder) && name);
            closedir(folder);
            free(name);
        }
        assert(table[N - 1] == round);
    }
    handle(SIGUSR1, read_in_handler);
    raise(SIGUSR1);
    assert(seen == 4);
    if (fork() == 0)
        _exit(table[0] = slices[0][0] = 9);
    int status;
    assert(wait(&status) > 0 && WEXITSTATUS(status) == 9 && table[0] == 3);
}
static void use_atomics(void) {
    handle(SIGALRM, tick);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    for (int round = 1; round <= ROUNDS; round++) {
        tally.parts[rank] = round;
        pthread_mutex_lock(&tally.lock);
        tally.sum += round;
        pthread_mutex_unlock(&tally.lock);
#pragma hls single(table)
        table[0] = round;
    }
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    assert(tally.sum == size * ROUNDS * (ROUNDS + 1) / 2);
}
static void write_parts(void) {
    atomic_store_explicit(&flag, rank, memory_order_release);
    for (int round = 0; round < 4; round++) {
        // Two buffers need no barrier, and nor do turns that a broadcast separates.
        int *buffer = slices[round % 2];
        for (int i = rank * N / size; i < (rank + 1) * N / size; i++)
            buffer[i] = round;
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_INT, buffer, N / size, MPI_INT, MPI_COMM_WORLD);
        assert(buffer[0] == round && buffer[N - 1] == round);
    }
    IN_TURN turns[0] = rank;
    // A gather by messages, into the bytes that the senders have filled.
    turns[100 + rank] = rank;
    if (rank > 0)
        MPI_Send(&turns[100 + rank], 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int peer = 1; rank == 0 && peer < size; peer++)
        MPI_Recv(&turns[100 + peer], N - 200, MPI_INT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma hls single(rows)
    {
        rows = malloc(ROWS * sizeof *rows);
        for (int row = 0; row < ROWS; row++)
            rows[row] = calloc(N, sizeof **rows);
    }
    for (int row = rank; row < ROWS; row += size)
        rows[row][0] = rows[row][N - 1] = row;
    assert(read(open("/dev/zero", O_RDONLY), rows[rank] + 1, 40) == 40);
#pragma hls barrier(rows)
    assert(rows[ROWS - 1][N - 1] == ROWS - 1);
}
static void run(void) {
    CASE(threads) use_threads_and_system();
    CASE(atomics) use_atomics();
    CASE(parts) write_parts();
    CASE(alone) own = rank;
    CASE(crash) {
        void *page = (void *)(((long)table + 4095) & -4096L);
#pragma hls single(table)
        mprotect(page, 4096, PROT_READ), *(volatile int *)page = 1;
    }
}
EOF

run_each() {
    for case in threads atomics parts; do
        CASE=$case expect_status 0 hlsrun -n 4 ./program
        CASE=$case expect_status 0 hlsrun -n 3 ./program
    done
    CASE=threads expect_status 0 hlsrun -n 3 --check ./program
    CASE=atomics expect_status 0 hlsrun -n 3 --check ./program
    CASE=alone expect_status 0 hlsrun -n 2 --topology 'core:2 pu:1' ./program
    CASE=crash expect_status "$(crash_status)" hlsrun -n 2 ./program
}
ulimit -c 0
each_way run_each

hlscc -fopenmp -I"$SOURCE" "$TESTS/check/allowed-writes.c" -o allowed
each_way hlsrun -n 3 ./allowed
need_hosts
each_way on_hosts 2+2 ./allowed
