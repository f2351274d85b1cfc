#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Instances on irregular machines, with one rank per core.
# shellcheck source=helpers.bash
source "$TESTS/scopes/helpers.bash"

"$TESTS/awkward-machines"
build_sharing

# Where a machine lacks a cache, the count is that of the next wider one or of the sockets.
while read -r file cores numa sockets l3 l2; do
    expect_status 0 hlsrun --topology "$file.xml" ./sharing
    for line in "core $cores" "numa $numa" "socket $sockets" "l3 $l3" "l2 $l2"; do
        expect_match "^$line " out
    done
done <<'TABLE'
crossed-hbm    12 3 1 1  6
uneven-tiers   6  3 1 1  6
nvm-per-socket 12 4 2 2  2
gpu-memory     4  2 2 4  4
mixed-cores    10 1 1 1  4
lopsided       6  2 3 3  6
sparse-numbers 36 6 2 12 12
TABLE
