#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Two copies of hlsrun load Open MPI into a namespace of its own, beside HLS's library of that name.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

build_main sum <<'END'
    MPI_Allreduce(MPI_IN_PLACE, &rank, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    printf("%d of %d\n", rank, size);
END
expect_status 0 openmpi_run --mca btl self,vader -n 2 hlsrun -n 4 ./sum
expect_equal '6 of 4,6 of 4,6 of 4,6 of 4' "$(paste -sd, out)"
