#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The scopes and the rank map, and one line for each mistake.
# shellcheck source=helpers.bash
source "$TESTS/hlsinfo/helpers.bash"

readonly machine='package:2 l3:2 [numa] core:2 pu:2'
expect_status 0 hlsinfo -n 3 --topology "$machine"
expect_match '^ +socket +2 +1-2 ' out
expect_match '^ +cache level\(3\) +3 +1 ' out
expect_no_match 'level\(1\)' out
expect_match '^ +2 +10-15 +0 +1 +1 +2 +2 +2 +2 +2 +- +2 +-$' out
expect_status 0 hlsinfo -n 4 --map-by socket --topology "$machine" --json
expect_equal '[0,1,0,1]' "$(jq -c '[.ranks[].instances.socket]' out)"

expect_status 0 hlsinfo --version
expect_match '^hlsinfo \(HLS\) [0-9]' out
expect_status 0 hlsinfo --help
while read -r option; do
    expect_match "${option//-/\\\\-}" "$BUILD/share/man/man1/hlsinfo.1"
done < <(grep -oE -- '--[a-z-]+' out)

expect_error "^hlsinfo: -n must be a number" hlsinfo -n 0
expect_error "^hlsinfo: option '--topology' needs a value" hlsinfo --topology
expect_error "^hlsinfo: option '--fast' is unknown" hlsinfo --fast
expect_error "^hlsinfo: the topology 'absent.xml' is neither" hlsinfo --topology absent.xml
expect_error "cannot measure a described machine" hlsinfo --measure --topology "$machine"
for setting in 0=fast 0 1-0=high_bw -1=high_bw '0=high_bw 1=low_lat'; do
    HLS_NODE_KINDS=$setting expect_error "cannot read '$setting' in HLS_NODE_KINDS" hlsinfo
done
HLS_NODE_KINDS=4=high_bw expect_error 'node 4, which this machine lacks' hlsinfo --topology "$machine"
