#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each example program passes its own checks, and sharing its data changes no bit of its result.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# Five ranks divide nothing evenly, and the machine has two last caches.
readonly RANKS=5 MACHINE='package:2 l3:1 core:3 pu:1'

# compare PROGRAM FLAG ARG...
compare() {
    local -ra flags=(-O2 "$2" "$SOURCE/apps/$1.c" -lm)
    mpicc.openmpi "${flags[@]}" -o plain
    hlscc "${flags[@]}" -o shared
    openmpi_run -n $RANKS ./plain "${@:3}" >theirs
    hlsrun -n $RANKS --topology "$MACHINE" ./shared "${@:3}" >ours
    expect_match '^checksum [0-9a-f]{16}$' theirs
    expect_equal "$1 $(grep ^checksum theirs)" "$1 $(grep ^checksum ours)"
}

compare eos -UPER_CACHE 2 20
compare ewald -UPER_CACHE 1 64
compare raytrace -UPER_CACHE 2 63
for program in mesh matrix; do
    compare $program -UPER_CACHE 256 1 3
    compare $program -DPER_CACHE 256 1 3
done
