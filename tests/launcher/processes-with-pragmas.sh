#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A program with pragmas whose ranks become processes is one job, and is told of its copies.
# shellcheck source=processes.bash
source "$TESTS/launcher/processes.bash"

hlscc world.c -o shared
mpicc.openmpi world.c -o plain
script wrapper 'exec ./shared'

runs '0/2:0 1/2:0' './wrapper is a script' -n 2 ./wrapper
expect_match 'each with its own copy of HLS data$' err
runs '0/3:0 1/3:1 2/3:1' 'the job has several programs' -n 1 ./shared : -n 2 ./shared
expect_match 'each with its own copy of HLS data$' err
expect_status 0 hlsrun -n 2 --report env ./shared
expect_match '^ *table ' err

# These two could not understand each other's messages.
expect_status 126 hlsrun -n 1 ./shared : -n 1 ./plain
expect_match 'need the same MPI.*libhls.*libmpi' err
hlscc -pg world.c -o profiled
expect_status 126 hlsrun -n 2 ./profiled
expect_match 'linked with -pg.*linked with HLS' err
expect_error '--placement needs ranks that are threads' hlsrun --placement /dev/null --xml ./shared
