#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The memories that a core gets for each kind on irregular machines.
# shellcheck source=helpers.bash
source "$TESTS/hlsinfo/helpers.bash"

"$TESTS/awkward-machines"
while read -r file core kinds; do
    expect_kinds "$kinds" "$file.xml" ".ranks[$core]"
done <<'TABLE'
crossed-hbm    0  0 5 0 5
crossed-hbm    4  1 3 1 3
uneven-tiers   0  0 - 0 -
uneven-tiers   2  3 4 3 -
uneven-tiers   4  7 7 7 7
nvm-per-socket 0  11 - 11 21
nvm-per-socket 9  14 - 14 22
gpu-memory     0  0 - 0 -
gpu-memory     3  6 - 6 -
mixed-cores    9  0 - 0 -
lopsided       0  1 - 1 -
lopsided       5  2 - 2 -
sparse-numbers 35 130 - 130 -
TABLE

HLS_NODE_KINDS=201=high_bw expect_kinds '0 201 0 -' gpu-memory.xml
