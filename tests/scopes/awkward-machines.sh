#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Instances on the recorded machines of hwloc's test suite, with one rank per core.
# shellcheck source=helpers.bash
source "$TESTS/scopes/helpers.bash"

readonly folder=${TOPOLOGIES:-$SOURCE/../shared/testbed/topologies}
[[ -d $folder ]] || skip "no recorded topologies; name their folder in TOPOLOGIES"
build_sharing

# Where a machine lacks a cache, the count is that of the next wider one or of the sockets.
while read -r file cores numa sockets l3 l2; do
    expect_status 0 hlsrun --topology "$folder/$file.xml" ./sharing
    for line in "core $cores" "numa $numa" "socket $sockets" "l3 $l3" "l2 $l2"; do
        expect_match "^$line " out
    done
done <<'TABLE'
knl-snc4-hybrid     16 4     1 4  8
dram-hbm-nvm-uneven 6  3     1 1  6
xeon-snc-nvm        8  4     2 2  2
power9-v100         8  2     2 4  4
epyc-7451           48 8     2 16 48
hybrid-p-e-cores    14 1     1 1  8
cpuset-restricted   10 [3-6] 6 6  10
offline-cpu0-node0  17 [12]  2 2  17
offline-cpus        6  1     4 4  6
sparse-node-ids     48 8     4 8  48
TABLE
