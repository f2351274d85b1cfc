#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# An MPI program behind a command such as `timeout` is refused if the ranks are threads, and not
# run as several jobs of one rank.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >solver.c <<'END'
#include <mpi.h>
int main(void) { return MPI_Init(0, 0) || MPI_Finalize(); }
END
mpicc.openmpi solver.c -o solver

expect_error 'solver uses MPI, but as a child of timeout' hlsrun --threads -n 2 timeout 60 ./solver
PATH=$PATH:$PWD expect_error 'put hlsrun directly before solver' hlsrun --threads -n 2 timeout 60 solver
expect_error 'solver uses MPI' hlsrun --threads -n 2 sh -c './solver && true'
hlsrun --threads -n 2 timeout 60 cmp solver solver
