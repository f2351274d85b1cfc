#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# 1,024 ranks run, at no more than 0.5 MB each with their page tables, and with descriptors that
# select takes.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

build_main crowd <<'END'
    long sum, own = rank;
    int from_left;
    for (int i = 0; i < 4; i++)
        assert((unsigned)open("/dev/null", O_RDONLY) < FD_SETSIZE);
    MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % size, 0, &from_left, 1, MPI_INT, MPI_ANY_SOURCE, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Allreduce(&own, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    assert(sum == size * (size - 1) / 2 && (from_left + 1) % size == rank);
    if (rank == 0)
        system("grep -hE '^(Pss|VmPTE):' /proc/$PPID/smaps_rollup /proc/$PPID/status");
END
expect_status 0 hlsrun -n 1024 ./crowd
expect_equal 2 "$(wc -l <out)"
bytes_per_rank=$(awk '{ kibibytes += $2 } END { print kibibytes }' out)
((bytes_per_rank <= 500000)) || fail "a rank takes $bytes_per_rank bytes"
