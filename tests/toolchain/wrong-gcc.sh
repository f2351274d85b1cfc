#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A plugin that was built for another GCC says so.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# A second compiler would have another version and lack some symbols. The plugin is changed instead.
version=$(hlscc -dumpfullversion)
other=${version//[0-9]/9}
LC_ALL=C sed "s/${version//./\\.}\x00/$other\x00/g; s/gimple_build/gimple_other/g" \
    "$BUILD/lib/hls.so" >hls.so
echo 'int main(void) {}' >main.c
read -ra compiler < <(hlscc --showme:command)
expect_error "HLS plugin was built for GCC $other .*, but this is $version .* rebuild" \
    "${compiler[@]}" -fplugin=./hls.so -c main.c
