#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The nodes that a core gets for each kind on the recorded machines of hwloc's test suite.
# shellcheck source=helpers.bash
source "$TESTS/hlsinfo/helpers.bash"

readonly folder=${TOPOLOGIES:-$SOURCE/../shared/testbed/topologies}
[[ -d $folder ]] || skip "no recorded topologies; name their folder in TOPOLOGIES"

while read -r file core kinds; do
    expect_kinds "$kinds" "$folder/$file.xml" ".ranks[$core]"
done <<'TABLE'
knl-snc4-hybrid     0  0 7 0 7
dram-hbm-nvm-uneven 0  0 - 0 -
dram-hbm-nvm-uneven 2  1 4 1 -
dram-hbm-nvm-uneven 4  2 2 2 2
xeon-snc-nvm        0  5 - 5 7
power9-v100         0  0 - 0 -
epyc-7451           0  0 - 0 -
hybrid-p-e-cores    0  0 - 0 -
cpuset-restricted   0  1 - 1 -
offline-cpu0-node0  0  1 - 1 -
offline-cpus        0  0 - 0 -
sparse-node-ids     47 73 - 73 -
TABLE

HLS_NODE_KINDS=253=high_bw expect_kinds '0 253 0 -' "$folder/power9-v100.xml"
