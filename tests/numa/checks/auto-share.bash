#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Automatic sharing keeps a copy in each domain, and lets a job fit in its control group.

prepare() {
    cat >table.c <<'C'
#include "tests/share/tables.h"
#include <mpi.h>
#include <numaif.h>
int main(int argc, char **argv) {
    int rank, first, last;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    size_t size = (size_t)atoi(argv[1]) * MEBIBYTE;
    char *table = NULL;
    for (int seed = 1; seed <= atoi(argv[2]); seed++) {
        table = fill(malloc(size), size, seed);
        assert(argc == 3 || becomes_shared(table, size, 3 * LONG_WAIT));
        MPI_Barrier(MPI_COMM_WORLD);
        assert(holds(table, size, seed));
    }
    get_mempolicy(&first, NULL, 0, table, MPOL_F_NODE | MPOL_F_ADDR);
    get_mempolicy(&last, NULL, 0, table + size - 1, MPOL_F_NODE | MPOL_F_ADDR);
    printf("%d %d\n", rank, first == last ? first : -1);
    return MPI_Finalize();
}
C
    mpicc.openmpi -O2 -I"$SOURCE" table.c -o table -lnuma
}

# Prints the memory that each rank's shared table is on.
memories() {
    expect_status 0 hlsrun "$1" -n 4 --map-by ppr:2:socket ./table 1 1 shared
    sort out | cut -d ' ' -f 2 | xargs
}

limited() (
    echo "$BASHPID" >/sys/fs/cgroup/limited/cgroup.procs
    exec "$@"
)

check() {
    expect_equal '0 0 1 1' "$(memories --auto-share)"
    expect_equal '0 0 1 1' "$(memories --auto-share=socket)"
    # Its pages may be on both, but are the same for all.
    memories --auto-share=node >seen
    expect_match '^(-1|0|1) \1 \1 \1$' seen

    echo +memory >/sys/fs/cgroup/cgroup.subtree_control
    mkdir /sys/fs/cgroup/limited
    echo 288M >/sys/fs/cgroup/limited/memory.max
    # Nothing holds back ranks that fill faster than their pages are merged, so these wait.
    expect_status 0 limited hlsrun --auto-share=node -n 4 ./table 24 4 shared
    expect_equal 4 "$(wc -l <out)"
    expect_status 137 limited hlsrun -n 4 ./table 24 4
}
