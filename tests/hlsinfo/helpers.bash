#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of hlsinfo share.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"
unset HLS_NODE_KINDS HLS_CALIBRATION
export XDG_CACHE_HOME=$PWD/cache

# expect_kinds 'DEFAULT HIGH_BW LOW_LAT LARGE_CAP' TOPOLOGY [WHOSE]: the nodes of rank 0, or of
# what the jq path names, with a dash for a missing kind.
expect_kinds() {
    expect_status 0 hlsinfo --json --map-by core --topology "$2"
    expect_equal "$1" "$(jq -r "${3-.ranks[0]}"'.kinds |
        map(if . == [] then "-" else join(",") end) | join(" ")' out)"
}
