#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Under srun, hlsshare finds the ranks of its node, and shares between them.
# shellcheck source=common.bash
source "$TESTS/slurm/common.bash"
# shellcheck source=../share/helpers.bash
source "$TESTS/share/helpers.bash"
need_sharing

build_plain steps
expect_status 0 srun --quiet -N 1 -n 2 hlsshare --report ./steps heap meet
expect_equal 2 "$(grep -c 'done' out)"
expect_equal 1 "$(grep -c '^Automatic sharing on n01' err)"

# The nodes have 4, 4 and 1 ranks, and each waits for its own.
expect_status 0 srun --quiet -n 9 hlsshare --report ./steps share
expect_equal 3 "$(grep -c '^Automatic sharing on' err)"
