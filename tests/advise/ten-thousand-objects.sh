#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Also when all have nearly the same misses per page, the fast memory is filled.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

awk 'BEGIN { for (i = 0; i < 10000; i++) { pages = 1 + i * 7919 % 9973
                                           print "x" i, pages, 50 * pages + 1000 } }' |
    make_run run.db
advise run.db --memory memories.csv
expect_match '^high_bw: 16.0 GiB of 16.0 GiB \(100%\)' out
expect_no_output cat err
