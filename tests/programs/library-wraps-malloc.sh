#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A library that wraps malloc, as OpenFOAM's does, is no allocator: each rank has its own copy.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >solver.c <<'END'
#include <mpi.h>
#include <stddef.h>
void *__libc_malloc(size_t size);
void *malloc(size_t size) { return __libc_malloc(size); }
static int rank;
int solve(void) {
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Finalize();
    return rank;
}
END
cat >main.c <<'END'
#include <stdio.h>
int solve(void);
int main(void) { printf("%d\n", solve()); }
END
mpicc.openmpi -shared -fPIC solver.c -o libsolver.so
gcc main.c "$PWD/libsolver.so" -o program
expect_equal '0 1 2' "$(hlsrun -n 3 ./program | sort | xargs)"
