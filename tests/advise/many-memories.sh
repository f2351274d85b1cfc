#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Memories fill from the cheapest down, and the coldest data goes to the slowest.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

printf '%s\n' 'hot 10 9000' 'warm 20 8000' 'cool 20 500' 'cold 30 10' 'idle 5 0' | make_run run.db
printf '%s\n' NVM,9,20,200K DRAM,3,3,160K HBM,1,1,40K >memories.csv
advise run.db --memory memories.csv
expect_placed 'hot @ high_bw' 'cold @ large_cap' 'idle @ large_cap'
expect_no_output cat err

# The largest memory holds less than everything, and is not the slowest.
printf '%s\n' DRAM,3,3,200K NVM,9,20,160K >memories.csv
advise run.db --memory memories.csv
expect_placed 'cold @ large_cap' 'idle @ large_cap'

printf '%s\n' DRAM,3,3,100K NVM,9,20,100K >memories.csv
advise run.db --memory memories.csv
expect_match 'overfill' err

# An object may lose the memory that it likes best, and still take the next.
printf '%s\n' 'loaded 10 1000 0' 'stored 10 0 900' 'also_stored 10 0 800' | make_run run.db
printf '%s\n' high_bw,1,5,80K low_lat,6,1,40K default,10,10,1G >memories.csv
advise run.db --memory memories.csv
expect_placed 'loaded @ high_bw' 'stored @ low_lat' 'also_stored @ high_bw'
