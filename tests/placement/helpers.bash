#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of placement share. They need no second memory node: which line took which
# object shows in --report, as the bytes that were found for it.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# expect_placed: each line of stdin is a row's name, a bar, and the size that `err` shows for it.
expect_placed() {
    local name size
    need_system_call move_pages '0, 0, NULL, NULL, NULL, 0'
    rm -f row
    while IFS='|' read -r name size; do
        grep -F -- "  $name  " err >row || fail "no row for '$name' in: $(cat err)"
        expect_match "  $size on node [0-9]+\$" row
    done
    [[ -e row ]] || fail "no row is expected"
}
