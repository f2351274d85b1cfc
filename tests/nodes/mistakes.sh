#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Collectives that disagree between nodes stop the job, and so does a deadlock that spans them. A
# node that is merely slow does not.
# shellcheck source=../scopes/helpers.bash
source "$TESTS/scopes/helpers.bash"
need_hosts

build_cases cases <<'C'
    CASE("short") MPI_Allreduce(MPI_IN_PLACE, own, rank == 2 ? 3 : 4, MPI_INT, MPI_SUM, WORLD);
    CASE("long") MPI_Reduce(own, own + 9, rank == 2 ? 5 : 4, MPI_INT, MPI_SUM, 0, WORLD);
    CASE("other-call")
        rank < 2 ? MPI_Barrier(WORLD) : MPI_Allreduce(&rank, own, 1, MPI_INT, MPI_SUM, WORLD);
    CASE("other-root") MPI_Bcast(own, 1, MPI_INT, rank == 2 ? 2 : 0, WORLD);
    CASE("other-root-beside") MPI_Bcast(own, 1, MPI_INT, rank == 1 ? 0 : 2, WORLD);
    CASE("deadlock") {
        if (rank == 0) {
#pragma hls barrier(wide)
        }
        rank == 1 ? MPI_Send(malloc(1 << 20), 1 << 20, MPI_BYTE, 2, 7, WORLD) : MPI_Barrier(WORLD);
    }
    CASE("slow") if (rank == 2) sleep(7);
C

# These two take seconds of sleep, so they run beside the others.
on_hosts 2+1 --timeout 60 ./cases deadlock 2>deadlock.err &
readonly deadlock=$!
on_hosts 2+1 --timeout 60 ./cases slow &
readonly slow=$!

expect_mismatch() {
    expect_status 1 on_hosts 2+1 --timeout 30 ./cases "$1"
    expect_match "$2" err
}
expect_mismatch short 'MPI_Allreduce .* an allreduce with another root or count'
expect_mismatch long 'rank 0 is in MPI_Reduce .* rank 2 is in a reduction with another root'
expect_mismatch other-call 'MPI_Barrier .* is in an allreduce;|MPI_Allreduce .* is in a barrier;'
expect_mismatch other-root 'MPI_Finalize .* is in a broadcast;'
expect_mismatch other-root-beside 'MPI_Bcast with another root'

wait $slow
status=0
wait $deadlock || status=$?
((status == 1)) || fail "the deadlock ended with status $status"
expect_match '^hlsrun: deadlock: no rank can go on' deadlock.err
expect_match "rank 0 waits in 'barrier' .* for rank 1" deadlock.err
expect_match 'rank 1 waits in MPI_Send .* rank 2 to receive [0-9]+ bytes with tag 7' deadlock.err
expect_match 'rank 2 waits in MPI_Barrier .* for a message from rank 0' deadlock.err
