#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of hlsprof source. They record into run.db.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# query SQL: prints the rows on one line, with colons between columns.
query() {
    sqlite3 -readonly -separator : run.db "$1" | paste -sd ' '
}

# record ARGUMENT...: leaves the job's output in `out`, and the report in `text`.
record() {
    expect_status 0 hlsprof record "$@"
    hlsprof report run.db >text
}

# line_of MARK FILE: the number of the line that ends in this comment.
line_of() {
    grep -nE "(//|!) $1\$" "$2" | cut -d: -f1
}

# expect_near PERCENT EXPECTED ACTUAL WHAT
expect_near() {
    local -ri difference=$(($3 - $2))
    ((100 * ${difference#-} <= $1 * $2)) || fail "$4: $3 is not within $1% of $2"
}

# The names and verdicts of what --share found, in alphabetical order.
verdicts() {
    query 'SELECT name, verdict FROM sharing JOIN objects ON id = object ORDER BY name'
}

# Each pragma that --share advises, with the line that it should follow.
pragmas() {
    query 'SELECT DISTINCT line, "pragma" FROM sharing JOIN objects ON id = variable ORDER BY line'
}

# misses_of NAME: loads and stores together.
misses_of() {
    query "SELECT ifnull(sum(loads + stores), 0) FROM misses JOIN objects ON id = object
           WHERE name GLOB '$1'"
}
