#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The archive holds all that the build needs, in one folder, and nothing that was built.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

git -C "$SOURCE" rev-parse HEAD &>/dev/null || skip "this tree is not a Git checkout"
unset MAKEFLAGS
make -C "$SOURCE" dist BUILD="$PWD/made" >log
tar -xf made/hls-*.tar.gz
expect_equal "hls-$(hlsrun --version | cut -d' ' -f3)" "$(echo hls-*)"
[[ ! -e $(echo hls-*)/build ]] || fail "the archive holds a build"
make -C hls-* --dry-run install BUILD=build PREFIX=/opt/hls >plan
expect_match 'tools/hlsprof/main.c' plan
