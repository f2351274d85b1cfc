#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# Makes the folder clone. It keeps the objects, so that only the installation is repeated.
clone_tree() {
    mkdir -p clone/build
    tar -C "$SOURCE" --exclude=./.git --exclude=./build -cf - . | tar -C clone -xf -
    cp -a "$BUILD"/{obj,bin,lib,share} clone/build
    unset MAKEFLAGS BUILD
}

# readme_block LANGUAGE NUMBER
readme_block() {
    awk -v start="\`\`\`$1" -v wanted="$2" \
        '/^```$/ { inside = 0 } inside; $0 == start { inside = ++seen == wanted }' \
        "$SOURCE/README.md"
}

# expect_readme_example NUMBER PREFIX: the first way to build it, or the second, shares the table.
expect_readme_example() {
    rm -f table
    readme_block c 1 >table.c
    readme_block sh "$1" >commands
    expect_status 0 bash -e commands
    expect_equal 8 "$(wc -l <out)"
    expect_match '^rank 7 reads 3.5$' out
    expect_match 'table +node +128.0 MiB .* 1 +default +896.0 MiB' err
    ldd table >libraries
    expect_match "$2/lib/hls/libmpi.so.40" libraries
    expect_no_match "$SOURCE|clone" libraries
}

expect_readme_advice() {
    readme_block c 1 >table.c
    readme_block sh 3 >commands
    expect_status 0 bash -e commands
    expect_match '"pragma":"#pragma hls node\(table\)"' run.html
}
