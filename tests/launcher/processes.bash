#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# Starting takes Open MPI much longer if it tries every network.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader

cat >world.c <<'END'
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
static int table[100];
#pragma hls node(table)
int main(int argc, char **argv) {
    int rank, size, *program, has_program, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &program, &has_program);
#pragma hls single(table)
    table[99] += 7;
    MPI_Allreduce(&table[99], &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    printf("%d/%d:%d%s%s\n", rank, size, has_program ? *program : -1, getenv("MARK") ?: "",
           sum == 7 * size ? "" : " wrong");
    return MPI_Finalize();
}
END

# runs OUTPUT REASON ARGUMENT...: hlsrun gives those lines, and says one itself.
runs() {
    expect_status 0 hlsrun "${@:3}"
    expect_equal "$1" "$(sort out | paste -sd' ')"
    expect_match "^hlsrun: $2.* starts the ranks as processes" err
    expect_equal 1 "$(grep -c '^hlsrun' err)"
}

# script NAME COMMAND
script() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}
