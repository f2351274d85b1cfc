#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Ranks that are processes reach other hosts too.
# shellcheck source=../launcher/processes.bash
source "$TESTS/launcher/processes.bash"
need_hosts

hlscc world.c -o shared
script wrapper 'exec ./shared'
expect_status 0 on_hosts 2+1 --bind-to none -x MARK=! ./wrapper
expect_equal '0/3:0! 1/3:0! 2/3:0!' "$(sort out | paste -sd' ')"
expect_equal 1 "$(grep -c '^hlsrun' err)"
