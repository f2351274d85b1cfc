#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A program shares under the launcher of the MPI that it was built for, and stops under another.
# shellcheck source=helpers.bash
source "$TESTS/site/helpers.bash"

build_count plain
build_count for-open-mpi --mpi=mpicc.openmpi
HLS_MPICC=mpicc.mpich build_count for-mpich
expect_counts '2 2' open_mpi -n 2 ./plain
expect_no_output cat err
expect_counts '2 2' open_mpi -n 2 ./for-open-mpi
HLS_REPORT=1 expect_counts '3 3 3' mpich -n 3 ./for-mpich
expect_match '^  table +node +8 B +8.0 MiB +1 +default +16.0 MiB' err
UCX_TLS=self expect_counts 1 ./for-mpich
expect_counts '2 2' hlsrun -n 2 ./for-open-mpi
expect_no_output cat err

HLS_CHECK=on expect_error "^hls: HLS_CHECK is 'on'; give 0 for no checks" ./for-mpich
capture mpich -n 2 ./plain
expect_match '2 processes were started, but the MPI of ./plain takes each for a whole job' err
expect_no_match '^1$' out

# What a rank starts has random addresses again, no preloads, and data of its own.
# shellcheck disable=SC2016 # They are the child's variables.
expect_counts '1 2 2' open_mpi -n 2 ./plain \
    "test \$(cat /proc/self/personality)\$LD_PRELOAD = $(cat /proc/self/personality) && ./plain"

# The stack does not lie alike in every run.
for _ in 1 2 3 4; do
    # shellcheck disable=SC2016 # The rank's shell expands it.
    expect_counts '2 2' mpich -n 2 ./for-mpich 'cut -d" " -f28 /proc/$PPID/stat >>stacks'
done
(($(sort -u stacks | wc -l) > 1)) || fail "the stack is always at $(head -n 1 stacks)"

# A profiler still sees the calls, and the collective still writes once.
cat >profiler.c <<'END'
#include <mpi.h>
#include <stdio.h>
int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
    dprintf(1, "seen\n"); // MPICH makes puts write the newline apart.
    return PMPI_Allreduce(in, out, count, type, op, comm);
}
END
mpicc.mpich -shared -fPIC profiler.c -o profiler.so
expect_counts '2 2 seen seen' mpich -n 2 -env LD_PRELOAD "$PWD/profiler.so" ./for-mpich
