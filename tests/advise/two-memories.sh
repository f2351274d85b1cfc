#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The best choice is not the greedy one, and counts copies and the cost of stores.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

printf '%s\n' 'first 6 5000' 'second 5 10000' 'third 2 1000' | make_run run.db
printf '%s\n' high_bw,1,1,40K default,10,10,400K >memories.csv
advise run.db --memory memories.csv
expect_placed 'second @ high_bw' 'third @ high_bw'
expect_match '^  160000 with everything in default' out
expect_match '^  61000 with this placement, a saving of 61.9%' out
expect_match '^high_bw: 28.0 KiB of 40.0 KiB \(70%\)' out

sqlite3 run.db "UPDATE objects SET copies = 3 WHERE name = 'second'"
advise run.db --memory memories.csv
expect_placed 'first @ high_bw' 'third @ high_bw'

sqlite3 run.db "UPDATE objects SET size = 8 WHERE name = 'third'"
advise run.db --memory memories.csv
expect_placed 'first @ high_bw'

printf '%s\n' 'read 10 1000 0' 'written 10 0 600' | make_run run.db
printf '%s\n' high_bw,1,1,40K default,10,30,400K >memories.csv
advise run.db --memory memories.csv
expect_placed 'written @ high_bw'
