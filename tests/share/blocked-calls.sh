#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Blocked system calls and signals do not notice a merge, and would without the mending.
# shellcheck source=helpers.bash
source "$TESTS/share/helpers.bash"
need_sharing

build_plain blocked
expect_status 0 hlsshare ./blocked
expect_equal 12 "$(grep -c ' right$' out)"

build_tampered
WITHOUT=mending expect_status 0 tampered/bin/hlsshare ./blocked
expect_equal 'data epoll timed_epoll sigwaitinfo write writev recv' \
    "$(sed -n 's/ wrong$//p' out | xargs)"
