#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# MUMPS reads a sparse system from standard input, and solves it as it does under mpirun.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

solve() {
    "$1" -n 3 /usr/lib/mumps/dsimpletest </usr/lib/mumps/input_simpletest_real |
        awk '/Solution is/ { for (i = 3; i <= NF; i++) printf "%.10g ", $i }'
}

expect_equal '1 2 3 4 5 ' "$(solve openmpi_run)"
expect_equal '1 2 3 4 5 ' "$(solve hlsrun)"
