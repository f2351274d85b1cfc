#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A reduction stops where each rank's own copy of concurrent data cannot be known.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

build -O1 <<'EOF'
enum { N = 5000 };
static int table[N], out[N];
#pragma hls node(table) concurrent
static void fill(void) {
    for (int i = rank; i < N; i += size)
        table[i] = i + 1;
}
#define SUM(call, comm) call(table, out, N, MPI_INT, MPI_SUM, comm)
static void run(void) {
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
    CASE(ones) {
#pragma hls single(table)
        table[N / 2] = 1;
    }
    fill();
    CASE(ones) SUM(MPI_Allreduce, MPI_COMM_WORLD); // ones
    CASE(half) SUM(MPI_Allreduce, half); // half
    CASE(scan) SUM(MPI_Scan, MPI_COMM_WORLD); // scan
    CASE(scaled) {
#pragma hls single(table)
        table[0] *= 2;
        SUM(MPI_Allreduce, MPI_COMM_WORLD); // scaled
    }
    CASE(again) {
        MPI_Allreduce(MPI_IN_PLACE, table, N, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
#pragma hls barrier(table)
        fill();
        SUM(MPI_Allreduce, MPI_COMM_WORLD); // again
    }
}
EOF
hlscc -g -I"$SOURCE" "$TESTS/check/sums-of-parts.c" -o sums

stop_each() {
    for case in ones scaled again; do
        expect_stop $case "called MPI_Allreduce .* on 'table', .* not written over zeros, .*; clear"
    done
    expect_stop half "called MPI_Allreduce .* only some of the ranks"
    expect_stop scan "called MPI_Scan .* needs each rank's own copy"
    expect_status 0 hlsrun -n 5 ./sums
}
each_way stop_each
expect_error "on 'matrix', .*; leave out --no-check" hlsrun -n 5 --no-check ./sums
need_hosts
CASE=scan expect_error "called MPI_Scan .* own copy" on_hosts 2+2 ./program
CASE=ones expect_error "not written over zeros" on_hosts 2+2 ./program
LD_PRELOAD=$PWD/no-keys.so expect_status 0 on_hosts 2+2 ./sums
