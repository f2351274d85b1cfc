#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The small blocks of a gather, scatter or all-to-all take one message per pair of nodes.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"
need_hosts

build_main blocks <<'END'
    static int in[9], out[9], ones[] = {1, 1, 1, 1, 1, 1, 1, 1, 1}, at[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    for (int i = 0; i < 100; i++) {
        MPI_Gather(in, 1, MPI_INT, out, 1, MPI_INT, 1, MPI_COMM_WORLD);
        MPI_Scatter(in, 1, MPI_INT, out, 1, MPI_INT, 4, MPI_COMM_WORLD);
        MPI_Alltoallv(in, ones, at, MPI_INT, out, ones, at, MPI_INT, MPI_COMM_WORLD);
    }
END

# Open MPI counts what each node sends to each other one, in lines "E FROM TO N bytes N msgs sent".
on_hosts 3+4+2 --mca pml ob1,monitoring --mca pml_monitoring_enable 2 \
    --mca pml_monitoring_enable_output 3 --mca pml_monitoring_filename "$PWD/sent" ./blocks
expect_equal '0>1:1 0>2:1 1>0:3 1>2:2 2>0:2 2>1:1' \
    "$(awk '$1 == "E" { print $2 ">" $3 ":" int($6 / 100) }' sent.*.prof | paste -sd' ')"
