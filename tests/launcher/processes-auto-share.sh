#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# --auto-share reaches ranks that are processes, behind a wrapper and in each program of a job.
# shellcheck source=processes.bash
source "$TESTS/launcher/processes.bash"

# They wait for each other as MPI's ranks do, or the first could end the sharing before the last comes.
# shellcheck disable=SC2016 # The script expands them.
script ranks ': >came.$$; until [ "$(ls came.* | wc -l)" = 3 ]; do sleep 0.05; done
              exec grep -c libhls-share /proc/self/maps'
printf '%s\n' '-n 1 ./ranks' '-n 2 env ./ranks' >list
mpirun_takes_several_programs || echo '-n 3 env ./ranks' >list
expect_status 0 hlsrun --auto-share=node --report --app list
expect_equal 3 "$(grep -c '^[1-9]' out)"
expect_equal 1 "$(grep -c '^Automatic sharing on .*, scope node' err)"
