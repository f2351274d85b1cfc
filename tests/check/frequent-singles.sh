#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# However often singles run, a write outside them is found, even one that is undone at once. All who
# may write there still can.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

build -O2 -fopenmp -Wno-unused-result <<'EOF'
#include <sys/syscall.h>
enum { N = 1 << 20, PAGE = 512, RUNS = 200 };
static long step, other, table[N], *block;
#pragma hls node(step, other, table, block)
static int number;
#pragma hls node(number)
static long part;
#pragma hls node(part) concurrent
static long local;
#pragma hls core(local)
static void count(void) {
    for (int i = 0; i < RUNS; i++) {
#pragma hls single(step)
        step++;
#pragma hls single(local)
        local++;
    }
}
static void expect(const long *value, long expected) {
#pragma hls barrier(step)
    assert(*value == expected);
    count();
}
static void have_mpi_write(void) {
    long one = 1;
    MPI_Request request;
    MPI_Win window;
    CASE(collective) {
        MPI_Allreduce(&one, &other, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
        expect(&other, size);
    }
    CASE(pending) {
        MPI_Iallreduce(&one, &other, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD, &request);
        count();
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        expect(&other, size);
    }
    CASE(message) {
        if (rank == 1)
            MPI_Irecv(&other, 1, MPI_LONG, 2, 0, MPI_COMM_WORLD, &request);
        count();
        if (rank == 2)
            MPI_Send(&one, 1, MPI_LONG, 1, 0, MPI_COMM_WORLD);
        if (rank == 1)
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        expect(&other, 1);
    }
    CASE(put) {
        MPI_Win_create(&other, sizeof other, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
        MPI_Win_fence(0, window);
        count();
        if (rank == 2)
            MPI_Put(&one, 1, MPI_LONG, 1, 0, 1, MPI_LONG, window);
        MPI_Win_fence(0, window);
        expect(&other, 1);
        MPI_Win_free(&window);
    }
}
static MPI_Datatype type_at(int count, long *places[]) {
    MPI_Aint addresses[2];
    MPI_Datatype type;
    for (int i = 0; i < count; i++)
        MPI_Get_address(places[i], &addresses[i]);
    MPI_Type_create_hindexed_block(count, 1, addresses, MPI_LONG, &type);
    MPI_Type_commit(&type);
    return type;
}
// Only the last piece of each output is in a variable for singles alone.
static void have_mpi_write_pieces(void) {
    long own, two[] = {1, 2};
    MPI_Datatype from_private = type_at(2, (long *[]){&own, &other});
    MPI_Datatype from_part = type_at(2, (long *[]){&part, &other});
    for (int turn = 0; turn < 2; turn++) {
        two[1]++;
        if (rank == 1)
            MPI_Bcast(MPI_BOTTOM, 1, turn ? from_part : from_private, 0, MPI_COMM_WORLD);
        else
            MPI_Bcast(two, 2, MPI_LONG, 0, MPI_COMM_WORLD);
        expect(&other, two[1]);
    }
    MPI_Datatype longs[] = {MPI_LONG, MPI_LONG, MPI_LONG, MPI_LONG};
    MPI_Datatype types[] = {type_at(1, (long *[]){&own}), type_at(1, (long *[]){&other}), MPI_LONG, MPI_LONG};
    int sent[4] = {[1] = rank < 2}, received[4] = {rank == 1, rank == 1}, places[4] = {0};
    MPI_Alltoallw(two, sent, places, longs, MPI_BOTTOM, received, places, types, MPI_COMM_WORLD);
    expect(&other, 1);
    if (rank == 2)
        MPI_Send(two, 2, MPI_LONG, 1, 0, MPI_COMM_WORLD);
    if (rank == 1)
        MPI_Recv(MPI_BOTTOM, 1, from_private, 2, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    expect(&other, two[1]);
}
static void have_regions_write(void) {
    if (rank == 0)
        usleep(2000);
#pragma hls single(other) nowait
    other = 7;
    expect(&other, 7);
    for (int i = 1; i <= RUNS; i++) {
#pragma hls single(other)
        assert(syscall(SYS_getrandom, &other, sizeof other, 0) == sizeof other);
#pragma hls single(table)
        assert(syscall(SYS_getrandom, &table[i * PAGE + 1], sizeof *table, 0) == sizeof *table);
    }
    for (int i = 1; i <= RUNS; i++) {
#pragma hls single(table)
        table[i * PAGE] = i;
    }
    expect(&table[RUNS * PAGE], RUNS);
    for (int i = 0; i < RUNS; i++) {
#pragma hls single(block)
        {
            block = realloc(block, (i + 1) * sizeof *block);
            block[i] = i;
#pragma omp parallel for num_threads(2)
            for (int page = 0; page < 2; page++)
                table[page * PAGE] = i;
        }
    }
    expect(&table[PAGE], RUNS - 1);
}
static void run(void) {
    CASE(numbers) MPI_Comm_size(MPI_COMM_WORLD, &number);
    count();
    CASE(numbers) MPI_Type_size(MPI_DOUBLE, &number);
    CASE(pieces) have_mpi_write_pieces();
    CASE(regions) have_regions_write();
    have_mpi_write();
    CASE(last) if (rank == 0) step = -1; // last
    CASE(undone) other = 1 - other; // undone
    CASE(neighbour) if (rank == size - 1) other = 1; // neighbour
    CASE(elsewhere) {
        for (int i = 0; i < RUNS; i++) {
#pragma hls single(table)
            table[0] = i;
        }
        table[N / 2] = 1; // elsewhere
    }
}
EOF

check() {
    local name
    for name in regions collective pending message put pieces numbers; do
        CASE=$name expect_status 0 hlsrun -n 4 ./program
    done
    expect_stop last "wrote to 'step' outside 'single'"
    expect_stop undone "wrote to 'other' outside 'single'"
    expect_stop neighbour "wrote to 'other' outside 'single'"
    expect_stop elsewhere "wrote to 'table' outside 'single'"
}
each_way check
