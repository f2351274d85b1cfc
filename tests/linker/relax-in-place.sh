#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The file keeps its mode and its symbolic links, and a second run does not touch it.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

link_sites 'a program'
chmod 750 'a program'
ln -s 'a program' link
expect_relaxes 4 link
[[ -L link ]] || fail "the link was replaced"
expect_relaxed 'a program'
expect_equal 750 "$(stat --format=%a 'a program')"

before=$(stat --format='%i %y' 'a program')
expect_relaxes 0 'a program'
expect_equal "$before" "$(stat --format='%i %y' 'a program')"
expect_no_output hls-relax --quiet 'a program'
