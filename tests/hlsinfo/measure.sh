#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# --measure keeps its figures for later runs, and replaces no file of another's.
# shellcheck source=helpers.bash
source "$TESTS/hlsinfo/helpers.bash"

echo 'hls-calibration 2' >newer
echo 'my notes' >notes
HLS_CALIBRATION=newer expect_error "'newer' comes from a newer HLS" hlsinfo --measure
HLS_CALIBRATION=notes expect_error "'notes' is not a calibration" hlsinfo --measure
expect_equal 'my notes' "$(cat notes)"

expect_status 0 hlsinfo --measure --json
expect_match '#\] 100%' err
expect_equal true "$(jq 'all(.nodes[].measured; length == 9 and all(.[]; . > 0))' out)"
expect_equal "$(cat out)" "$(hlsinfo --json)"
[[ -s cache/hls/$(uname -n).calibration ]] || fail "no calibration in: $(ls -R cache)"

# They are this machine's alone.
expect_equal null "$(hlsinfo --json --topology 'core:2 pu:1' | jq '.nodes[0].measured')"
