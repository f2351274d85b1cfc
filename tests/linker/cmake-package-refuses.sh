#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# find_package(HLS) refuses a version that it is not, and a compiler that cannot load the plugin.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

use_plugin_compilers
configure() {
    cmake -S "$HERE/project" -DLANGUAGES=C -DPACKAGES=HLS -DUSE=HLS "$@"
}

version=$(hlsrun --version | cut -d' ' -f3)
configure -B versions -Dwanted_HLS="$version;EXACT"
configure -B versions -Dwanted_HLS="${version%%.*}"
expect_error 'compatible' configure -B versions -Dwanted_HLS="$version.1"
expect_error 'exactly' configure -B versions -Dwanted_HLS="${version%%.*};EXACT"

# This compiler refuses the plugin as another release of GCC does.
cat >other-gcc <<END
#!/bin/sh
case "\$*" in *-fplugin=*) echo 'built for another release' >&2 && exit 1 ;; esac
exec $CC "\$@"
END
chmod +x other-gcc
CC=$PWD/other-gcc expect_error 'other-gcc' configure -B other
tr -s '\n ' ' ' <err >message
expect_match 'not the GCC that the HLS plugin was built for.* -DCMAKE_C_COMPILER=' message
expect_match 'built for another release' message
