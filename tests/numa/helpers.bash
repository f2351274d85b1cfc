#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What the checks in the guest share. Of two ranks, each has a socket to itself:
#
#            DRAM, 1 GiB   HBM, 128 MiB   slow, 2 GiB
#   rank 0   node 0        node 2         node 4
#   rank 1   node 1        node 3         node 5
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"
unset HLS_NODE_KINDS HLS_CALIBRATION

# build COMPILER FILE [FLAG...]: makes a program, named like the file, that can call show_pages.
build() {
    gcc -O1 -fPIC -c "$TESTS/numa/pages.c"
    "$1" -O1 -g -I"$SOURCE" "${@:2}" pages.o -lnuma -o "$(basename "${2%.*}")"
}

# expect_pages: each line of stdin is a name given to show_pages, then the nodes that each rank
# must have printed for it in the file `out`.
expect_pages() {
    local name nodes
    local -A found=()
    local -a wanted=()
    while read -r _ name nodes; do
        found[$name]+=${found[$name]:+ }$nodes
    done < <(sort out)
    while read -r name nodes; do
        read -ra wanted <<<"$nodes"
        expect_equal "$name ${wanted[*]}" "$name ${found[$name]-}"
    done
    ((${#wanted[@]} > 0)) || fail "no pages are expected"
}

# Prints that table for a block of each kind and policy that is local to its rank.
every_kind() {
    cat <<'TABLE'
default_preferred    0   1
default_bind         0   1
default_interleave   0   1
high_bw_preferred    2   3
high_bw_bind         2   3
high_bw_interleave   0,2 1,3
low_lat_preferred    0   1
low_lat_bind         0   1
low_lat_interleave   0   1
large_cap_preferred  4   5
large_cap_bind       4   5
large_cap_interleave 0,4 1,5
TABLE
}
