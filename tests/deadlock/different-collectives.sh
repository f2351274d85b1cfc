#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Ranks that call different collectives are named, even if none had to wait.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

build_main differ <<'END'
    int sum;
    if (argv[1][0] == 'k' && rank == 0)
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (argv[1][0] == 'r')
        MPI_Bcast(&size, 1, MPI_INT, rank, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Comm copy;
    if (rank == 0)
        MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    else
        MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &copy);
END
for ranks in 2 20; do
    expect_status 1 hlsrun -n "$ranks" ./differ kind
    expect_match 'is in MPI_(Allreduce \(differ.c:14\).* MPI_Barrier|Barrier \(differ.c:17\).* MPI_Allreduce);' err
    expect_status 1 hlsrun -n "$ranks" ./differ root
    expect_match 'in MPI_Barrier \(differ.c:17\) where rank [0-9]+ .* with another root' err
    expect_status 1 hlsrun -n "$ranks" ./differ communicator
    expect_match 'in MPI_Comm_(split \(differ.c:22\).* MPI_Comm_dup|dup \(differ.c:20\).* MPI_Comm_split);' err
done
