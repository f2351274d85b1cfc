#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Without their pragmas, the example programs get those very pragmas as advice, and no others. The
# predicted saving is what the pragmas then save.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

memory() {
    awk '$1 == "memory" { print $2 * 1024 }' out
}

# check PROGRAM PRAGMAS ARGUMENT...
check() {
    grep -v '^#pragma hls' "$SOURCE/apps/$1.c" >plain.c
    mpicc.openmpi -O1 -g -I"$SOURCE/apps" plain.c -o plain -lm
    hlscc -O1 "$SOURCE/apps/$1.c" -o shared -lm
    record -- hlsrun -n 3 ./plain "${@:3}"
    local -r checksum=$(grep ^checksum out)
    expect_equal "$2" "$(query "SELECT DISTINCT ifnull(\"pragma\", 'part') FROM sharing
                                ORDER BY saved DESC" | sed 's/#pragma hls //g')"

    expect_status 0 hlsrun -n 3 ./plain "${@:3}"
    local -ri before=$(memory)
    expect_status 0 hlsrun -n 3 ./shared "${@:3}"
    expect_match "$checksum" out
    expect_near 10 $((before - $(memory))) "$(query 'SELECT sum(saved) FROM sharing')" "$1"
}

check eos 'node(table)' 32 5
check ewald 'node(table) concurrent' 8 16
check matrix 'node(b)' 16384 0 1
check mesh 'node(table)' 16384 1 2
check raytrace 'node(scene) node(image) concurrent' 96 64
