#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The build refuses a compiler that the plugin cannot serve, before it compiles anything.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"
unset MAKEFLAGS UNTESTED_GCC

cat >gcc <<'END'
#!/bin/sh
case $1 in
-dump*) echo "$PRETENDED" ;;
-print-file-name=plugin) echo "${0%/*}/plugin" ;;
esac
END
chmod +x gcc

# check VERSION [VARIABLE=VALUE...]: the step that every object of the plugin waits for.
check() {
    PRETENDED=$1 make -C "$SOURCE" GCC="$PWD/gcc" BUILD="$PWD/build" "${@:2}" \
        "$PWD/build/obj/gcc-release"
}

expect_error 'has no GCC plugin headers; .*gcc-13-plugin-dev.*gcc-plugin-devel' check 13.2.0
mkdir -p plugin/include
touch plugin/include/plugin-version.h
check 10.2.1
check 16.1.0
expect_error 'is version 9.5.0, but HLS needs GCC 10 to 16' check 9.5.0
expect_error 'is version 4.8.5, but HLS needs GCC 10 to 16' check 4.8.5 UNTESTED_GCC=1
expect_error 'is version 17.1.0, but HLS was tested only with .* UNTESTED_GCC=1' check 17.1.0
check 17.1.0 UNTESTED_GCC=1
expect_error 'does not run; install GCC 10 to 16' check 12.2.0 GCC="$PWD/missing/gcc"
