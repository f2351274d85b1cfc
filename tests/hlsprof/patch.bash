#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of `hlsprof patch` source.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

# What a program printed, less what depends on the machine.
results() {
    sed -E '/^ *(memory|time) /d' out | sort
}

# port PLAIN_COMPILER HLS_COMPILER 'SOURCES AND FLAGS' [ARGUMENT...]: records ./plain and makes
# ./ported of the patched sources, which must pass --check with the same results. Leaves what
# `patch` said in `summary`.
port() {
    local -a words
    read -ra words <<<"$3"
    "$1" -g "${words[@]}" -o plain
    record --share --writes -- hlsrun -n 3 ./plain "${@:4}"
    results >expected
    expect_status 0 hlsprof patch run.db -o hls.patch
    mv out summary
    patch --binary --fuzz=0 -p1 <hls.patch >applied
    expect_no_match 'offset' applied
    "$2" -g "${words[@]}" -o ported
    expect_status 0 hlsrun --check -n 3 ./ported "${@:4}"
    expect_equal "$(cat expected)" "$(results)"
}

# expect_promised_saving [ARGUMENT...]: for a program that prints "memory N", in KiB.
expect_promised_saving() {
    local -a sizes
    local program
    for program in plain ported; do
        expect_status 0 hlsrun -n 3 ./$program "$@"
        sizes+=("$(awk '$1 == "memory" { print $2 }' out)")
    done
    expect_near 15 "$(awk '/would fall by .* MiB/ { print int(1024 * $(NF - 1)) }' summary)" \
        $((sizes[0] - sizes[1])) "the saving"
}

# The variables that were shared, in alphabetical order.
shared() {
    sed -n 's/^Shared: \([^ ,]*\).*/\1/p' summary | LC_ALL=C sort | xargs
}

# expect_left_alone NAME REGEX
expect_left_alone() {
    expect_match "^Left alone: $1 \(.*\): .*$2" summary
}

# expect_added TEXT: the patch adds a line with this and blanks.
expect_added() {
    sed -n 's/\r//; s/^+ *//p' hls.patch | grep -Fxq -- "$1" || fail "no '$1' in: $(cat hls.patch)"
}

# write_cases FILE: the input has a function `void try_NAME(void)` for each table NAME, in C or C++.
# This declares the tables, and adds a `main` that calls all.
write_cases() {
    local -r cases=$(cat)
    local -r names=$(sed -n 's/^void try_\([a-z_]*\)(void).*/\1/p' <<<"$cases")
    # shellcheck disable=SC2086 # One line for each name.
    cat >"$1" <<END
#define OMPI_SKIP_MPICXX
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define WORLD MPI_COMM_WORLD
enum { PART = 2048, N = 3 * PART };
int rank, ranks;
$(printf 'double %s[N];\n' $names)
static void show(double value) {
    printf("%d %g\\n", rank, value);
}
$cases
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
$(printf '    try_%s();\n' $names)
    return MPI_Finalize();
}
END
}
