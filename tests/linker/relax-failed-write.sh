#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A write that fails half way leaves the file as it was, and nothing beside it.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

mkdir folder
link_sites folder/program
cp folder/program original
(
    ulimit -f 4
    expect_status 1 hls-relax folder/program
)
expect_match 'folder/program: left unchanged.*File too large' err
cmp original folder/program
expect_equal program "$(ls -A folder)"
