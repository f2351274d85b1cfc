#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=../plugin/helpers.bash
source "$TESTS/plugin/helpers.bash"

# shellcheck disable=SC2034 # The tests use it.
readonly programs=$TESTS/private/programs

# expect_stops PROGRAM SOURCE: for each comment "stops NUMBER: REGEX" in the source, the program is
# stopped when given that number. The message matches, and names the comment's line.
expect_stops() {
    local line number expected
    grep -n 'stops [0-9]*: ' "$2" | sed -E 's/:.*stops ([0-9]+):/ \1/' >cases
    expect_match . cases
    while read -r line number expected; do
        expect_error "^hlsrun: rank [0-9] .*$expected" hlsrun -n 2 "$1" "$number" </dev/null
        expect_match "\\(${2##*/}:$line\\)" err
    done <cases
}
