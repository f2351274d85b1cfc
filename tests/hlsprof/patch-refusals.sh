#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# `patch` writes nothing from a run or from sources that it cannot trust, and spares other files.
# shellcheck source=patch.bash
source "$TESTS/hlsprof/patch.bash"

mkdir 'my sources' elsewhere
build_main 'my sources/app' <<'END'
static char table[1 << 20];
memset(table, 1, sizeof table);
if (argc > 1)
    MPI_Abort(MPI_COMM_WORLD, 3);
END
program='my sources/app'

record -- hlsrun -n 2 "./$program"
expect_error 'record with --share --writes' hlsprof patch run.db
record --writes -- hlsrun -n 1 "./$program"
expect_error 'has one rank' hlsprof patch run.db
expect_status 3 hlsprof record --writes -o failed.db -- hlsrun -n 2 "./$program" fails
expect_error 'the job of failed.db ended early' hlsprof patch failed.db
expect_error 'takes one recorded run' hlsprof patch

record --writes -- hlsrun -n 2 "./$program"
expect_error 'app.c is not a patch' hlsprof patch run.db -o "$program.c"
expect_error 'nothing can be ported' env -C elsewhere hlsprof patch ../run.db
expect_match 'outside this folder' out
[[ ! -e hls.patch && ! -e elsewhere/hls.patch ]] || fail "a patch was written"

expect_status 0 hlsprof patch run.db
expect_status 0 hlsprof patch run.db
patch -p1 <hls.patch
expect_match '^#pragma hls single\(table\)' "$program.c"
touch -d '2 seconds' "$program.c"
expect_error 'app.c has changed since the run' hlsprof patch run.db

build_main unpaired <<'END'
static char table[1 << 20];
#ifdef OTHER
if (argc > 1) {
#else
if (argc > 0) {
#endif
    memset(table, 1, sizeof table);
}
END
record --writes -- hlsrun -n 2 ./unpaired
expect_error 'nothing can be ported' hlsprof patch run.db
expect_match 'unpaired.c do not pair up' out

cat >optimised.c <<'END'
#include <mpi.h>
#include <stdlib.h>
static volatile int *table;
int main(void) {
    MPI_Init(0, 0);
    table = malloc(1 << 20);
    for (int i = 0; i < 1 << 18; i++)
        table[i] = i;
    return MPI_Finalize();
}
END
mpicc.openmpi -g -O2 optimised.c -o optimised
record --writes -- hlsrun -n 2 ./optimised
expect_error 'nothing can be ported' hlsprof patch run.db
expect_match 'record a build with -O0' out
