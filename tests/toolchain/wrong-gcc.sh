#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A plugin that was built for another GCC says so.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# Changing the version that the plugin has recorded stands in for a second compiler.
version=$(hlscc -dumpfullversion)
other=${version//[0-9]/9}
LC_ALL=C sed "s/${version//./\\.}\x00/$other\x00/g" "$BUILD/lib/hls.so" >hls.so
echo 'int main(void) {}' >main.c
read -ra compiler < <(hlscc --showme:command)
expect_error "HLS plugin was built for another GCC \($other\); rebuild" \
    "${compiler[@]}" -fplugin=./hls.so -c main.c
