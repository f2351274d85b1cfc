#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# In each example program the top score goes to the object with the most misses, and hlsrun finds
# all that either kind of advice names. FULL=1 uses the sizes that docs/advice.md reports on.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

# check PROGRAM ARGUMENT...
check() {
    local -a job=(./app "${@:2}")
    local cache=512K
    [[ -z ${FULL-} ]] || job=(./app) cache=8M
    hlscc --analyze --profile -O2 "$SOURCE/apps/$1.c" -o app -lm
    expect_status 0 hlsprof record --cache-size $cache -- hlsrun -n 2 "${job[@]}"
    advise run.db --memory memories.csv
    local -r measured=$(sed -En '/^high_bw/{n; s/.*B  ([^[,]*).*/\1/p}' out)
    expect_all_lines_match "${job[@]}"
    advise --static app --memory memories.csv
    expect_equal "$measured" "$(sed -En '/^cluster/{n; s/.*[0-9]  //p}' out)"
    expect_all_lines_match "${job[@]}"
}

check eos 8 5
check ewald 1 16
check matrix 2048 0 2
check mesh 4096 0 2
check raytrace 8 64
