#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each host gets its own count when hlsrun runs on one that is not the first in the list.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"
need_hosts

expect_status 0 "$TESTS/two-nodes" --shell unshare --uts sh -c \
    'hostname nodeB && hlsrun --tag-output --host nodeC:1,nodeB:2,nodeA:3 hostname'
expect_equal 'nodeB nodeB nodeC nodeA nodeA nodeA' "$(sort out | cut -d: -f2 | paste -sd' ')"
