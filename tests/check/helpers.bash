#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# build [FLAG...]: makes `program` of standard input, which defines `run` and can use `rank`,
# `size`, CASE and IN_TURN. CASE(name) runs a statement if $CASE is that name, and IN_TURN on one rank
# after the other, so that none is missed.
build() {
    {
        printf '#include <%s.h>\n' assert fcntl mpi signal stdio stdlib string unistd
        echo '#define IN_TURN for (int turn = 0; MPI_Barrier(MPI_COMM_WORLD), turn < size; turn++) \
                  if (turn == rank)'
        echo '#define CASE(name) if (strcmp(getenv("CASE"), #name) == 0)'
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
    sed -n '/ wrote to /{s/;.*//;s/, called from .*//;p}' err | sort | diff expected - || fail "wrong findings: $(cat err)"
}

# each_way FUNCTION: calls it with protection keys, if the machine has them, and then with a
# preloaded library that has taken them all.
each_way() {
    "$@"
    [[ -e no-keys.so ]] || gcc -D_GNU_SOURCE -shared -fPIC "$SOURCE/apps/bench/no-keys.c" -o no-keys.so
    echo 'without keys:'
    WITHOUT_KEYS=1 LD_PRELOAD=$PWD/no-keys.so "$@"
}

# line_of LABEL: the number of the line of program.c that ends in `// LABEL`.
line_of() {
    grep -n "// $1\$" program.c | cut -d: -f1
}

# expect_stop CASE PATTERN [OPTION...]: four ranks run that case, and stop with one line that matches
# the pattern and names the line that ends in `// CASE`.
expect_stop() {
    CASE=$1 expect_status 1 hlsrun -n 4 "${@:3}" ./program
    expect_match "^hlsrun: ranks? [-0-9,]+ $2" err
    expect_match " at program.c:$(line_of "$1")[ ,;]" err
}
