#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The Spack recipe keeps up with the build: its version, what it needs, and its variables.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

recipe=$SOURCE/build-aux/spack/spack_repo/hls/packages/hls/package.py
version=$(hlsrun --version | cut -d' ' -f3)
expect_match "version\(\"$version\"\)" "$recipe"
expect_match "hls-$version.tar.gz" "$recipe"
range=$(sed -n 's/.* OLDEST=\([0-9]*\) NEWEST=\([0-9]*\)$/\1:\2/p' \
    "$SOURCE/gcc-plugin/check-compiler")
expect_match "=gcc@$range\"" "$recipe"
for library in hwloc:runtime/topology/machine.h SQLite:tools/hlsprof/database.h; do
    name=${library%:*}
    oldest=$(sed -n "s/^#error .* $name \([0-9.]*\) or later.*/\1/p" "$SOURCE/${library#*:}")
    expect_match "depends_on\(\"${name,,}@$oldest:\"" "$recipe"
done

sed -n 's/^ *f"\([A-Z_]*\)=.*/\1/p' "$recipe" >variables
expect_match PLUGIN_CC variables
while read -r variable; do
    expect_match "^$variable +[:?]=" <(cat "$SOURCE"/{Makefile,build-aux/*.mk})
done <variables
