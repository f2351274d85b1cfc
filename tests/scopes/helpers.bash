#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of scopes and regions share.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# build_cases NAME [FLAG...]: makes a program of the statements on stdin, in which `CASE("x")` runs
# the next statement if the argument is x. They can use `rank`, and the arrays `wide` (one per
# node) and `narrow` (one per socket).
build_cases() {
    {
        printf '#include <%s.h>\n' mpi stdio stdlib string unistd
        echo '#define CASE(name) if (strcmp(argv[1], name) == 0)'
        echo '#define WORLD MPI_COMM_WORLD'
        echo 'int wide[5000], narrow[5000], own[5000], rank;'
        printf '#pragma hls %s\n' 'node(wide)' 'socket(narrow)'
        echo 'int main(int argc, char **argv) {'
        echo 'MPI_Init(&argc, &argv); MPI_Comm_rank(WORLD, &rank);'
        echo "#line 1"
        cat
        echo 'return MPI_Finalize(); }'
    } >"$1.c"
    hlscc -w "$1.c" -o "$1" "${@:2}"
}

# expect_stop CASE REGEX: on two sockets of two ranks, ./cases stops with that message.
expect_stop() {
    expect_status 1 hlsrun -n 4 --timeout 10 --topology 'package:2 core:2 pu:1' ./cases "$1"
    expect_match "$2" err
}

# Makes ./sharing, which prints a line for each scope: its name, how many instances it has, and a
# letter for each rank that names the rank's instance.
build_sharing() {
    hlscc -I"$SOURCE" "$TESTS/scopes/sharing.c" -o sharing
}
