#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Ctrl-C ends the job, even if the ranks catch it, and leaves nothing behind.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

build_main idle <<'END'
    if (argc > 1)
        signal(SIGINT, SIG_IGN);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        puts("ready");
    MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
END

mkdir temporary
for argument in '' ignoring; do
    # A shell starts its background jobs with the signal ignored.
    TMPDIR=$PWD/temporary env --default-signal=INT hlsrun -n 4 ./idle ${argument:+"$argument"} >out &
    job=$!
    until grep -q ready out; do sleep 0.05; done
    expect_no_match "^ *$job\$" <(ps -e -o ppid=)
    expect_equal 'idle,rank 0,rank 1,rank 2,rank 3' "$(sort "/proc/$job"/task/*/comm | paste -sd,)"
    expect_no_match '/dev/shm|memfd|SYSV' "/proc/$job/maps"
    kill -INT "$job"
    status=0
    wait "$job" || status=$?
    expect_equal 130 "$status"
    expect_no_output ls -A temporary
    rm out && touch out
done
