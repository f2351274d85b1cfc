#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# expect_stops FILE PROGRAM: each line of FILE that ends in `stop N: VARIABLE REGEX` has a `single`,
# after which PROGRAM stops if its argument is N. With 0 it runs to its end.
expect_stops() {
    local line number name what
    sed -En '/ stop [0-9]+: /{=;s/.* stop ([0-9]+): /\1 /p}' "$1" | paste - - >stops
    [[ -s stops ]] || fail "$1 marks no stops"
    while read -r line number name what; do
        # Processes have the error categories at one address.
        ranks_are_threads || [[ $what != std::error_code ]] || continue
        expect_status 1 hlsrun -n 2 --topology 'core:2 pu:1' "$2" "$number" </dev/null
        expect_match "^hlsrun: (rank .|a shared pointer was followed .*) left .*'$name'" err
        expect_match "$what.* at $1:${line}[,;]" err
    done <stops
    expect_status 0 hlsrun -n 3 --topology 'core:3 pu:1' "$2" 0
    expect_status 0 hlsrun -n 2 --check "$2" 0
}
