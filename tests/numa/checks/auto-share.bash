#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Automatic sharing keeps a copy in each domain, and lets a job fit in its control group.
# shellcheck source=../../share/limit.bash
source "$TESTS/share/limit.bash"

prepare() {
    cat >table.c <<'C'
#include "tests/share/tables.h"
#include <mpi.h>
#include <numaif.h>
int main(int argc, char **argv) {
    int rank, first, last;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    char *table = fill(malloc(MEBIBYTE), MEBIBYTE, 1);
    assert(becomes_shared(table, MEBIBYTE, 3 * LONG_WAIT));
    MPI_Barrier(MPI_COMM_WORLD);
    assert(holds(table, MEBIBYTE, 1));
    get_mempolicy(&first, NULL, 0, table, MPOL_F_NODE | MPOL_F_ADDR);
    get_mempolicy(&last, NULL, 0, table + MEBIBYTE - 1, MPOL_F_NODE | MPOL_F_ADDR);
    printf("%d %d\n", rank, first == last ? first : -1);
    return MPI_Finalize();
}
C
    mpicc.openmpi -O2 -I"$SOURCE" table.c -o table -lnuma
    build_limit
}

# Prints the memory that each rank's shared table is on.
memories() {
    expect_status 0 hlsrun "$1" -n 4 --map-by ppr:2:socket ./table
    sort out | cut -d ' ' -f 2 | xargs
}

check() {
    expect_equal '0 0 1 1' "$(memories --auto-share)"
    expect_equal '0 0 1 1' "$(memories --auto-share=socket)"
    # Its pages may be on both, but are the same for all.
    memories --auto-share=node >seen
    expect_match '^(-1|0|1) \1 \1 \1$' seen

    echo +memory >/sys/fs/cgroup/cgroup.subtree_control
    check_limit /sys/fs/cgroup/limited memory.max
}
