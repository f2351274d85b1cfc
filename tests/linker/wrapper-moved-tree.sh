#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A copy of the tree uses its own files, through a link and with a space in its path.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

mkdir 'new place'
cp -a "$BUILD/bin" "$BUILD/lib" 'new place'
ln -s 'new place/bin/hlscc' mpicc

./mpicc --showme >shown
expect_status 1 grep -F "$BUILD" shown
./mpicc "$HERE/project/main.c" -o program
expect_relaxed program
ldd program >libraries
expect_match 'libmpi.so.40 => .*/new place/lib/hls/' libraries
PATH="$PWD/new place/bin:$PATH" expect_shared ./program
