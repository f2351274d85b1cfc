#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# --auto-share reaches ranks that are processes, behind a wrapper and in each program of a job.
# shellcheck source=processes.bash
source "$TESTS/launcher/processes.bash"

script ranks 'exec grep -c libhls-share /proc/self/maps'
printf '%s\n' '-n 1 ./ranks' '-n 2 env ./ranks' >list
expect_status 0 hlsrun --auto-share=node --report --app list
expect_equal 3 "$(grep -c '^[1-9]' out)"
expect_equal 1 "$(grep -c '^Automatic sharing on .*, scope node' err)"
