#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Plain gcc builds a working program from hls.pc, wherever the flags stand.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

export PKG_CONFIG_PATH=$BUILD/lib/pkgconfig
read -ra flags < <(pkg-config --cflags --libs hls)
plugin=-fplugin=$(pkg-config --variable=plugin hls)

gcc "$plugin" "$HERE/project/main.c" "${flags[@]}" -o after
expect_shared ./after
gcc "$plugin" "${flags[@]}" "$HERE/project/main.c" -o before
expect_shared ./before

expect_unrelaxed before
hls-relax before
expect_relaxed before
expect_shared ./before
