#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# build [FLAG...]: makes `program` of standard input, which defines `run` and can use `rank`,
# `size` and IN_TURN. That runs a statement on one rank after the other, so that none is missed.
build() {
    {
        printf '#include <%s.h>\n' assert fcntl mpi signal stdio stdlib string unistd
        echo '#define IN_TURN for (int turn = 0; MPI_Barrier(MPI_COMM_WORLD), turn < size; turn++) \
                  if (turn == rank)'
        echo 'static int rank, size;'
        cat
        echo 'int main(void) { MPI_Init(NULL, NULL); MPI_Comm_rank(MPI_COMM_WORLD, &rank);'
        echo 'MPI_Comm_size(MPI_COMM_WORLD, &size); run(); return MPI_Finalize(); }'
    } >program.c
    hlscc -g -D_GNU_SOURCE program.c -o program "$@"
}

# expect_findings: err names the lines of program.c that end in `// WHO wrote to WHAT`, once each,
# and no others.
expect_findings() {
    grep -n '// ranks\? ' program.c |
        sed -E "s|^([0-9]+):.*// (.*)|hlsrun: \2 outside 'single' at program.c:\1|" | sort >expected
    sed -n '/ wrote to /{s/;.*//;p}' err | sort | diff expected - || fail "wrong findings: $(cat err)"
}
