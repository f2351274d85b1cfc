#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A program with pragmas whose ranks become processes is one job, and shares.
# shellcheck source=processes.bash
source "$TESTS/launcher/processes.bash"

hlscc world.c -o shared
script wrapper 'exec ./shared'

expect_status 0 hlsrun -n 2 --report ./wrapper
expect_match '^ *table +node +400 B +0 B +1 +default +400 B' err
runs '0/3:0 1/3:1 2/3:1' 'the job has several programs' -n 1 ./shared : -n 2 ./shared
expect_error '--placement needs ranks that are threads' hlsrun --placement /dev/null --xml ./shared
