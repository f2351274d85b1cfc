#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Installed from a copy of the tree that is then deleted, the README's example works as written.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# The copy keeps the objects, so that only the installation is repeated.
mkdir -p clone/build home
tar -C "$SOURCE" --exclude=./.git --exclude=./build -cf - . | tar -C clone -xf -
cp -a "$BUILD"/{obj,bin,lib,share} clone/build
export HOME=$PWD/home
unset MAKEFLAGS BUILD
make -C clone install PREFIX="$HOME/hls" >log
make -C clone install PREFIX=/opt/hls DESTDIR="$PWD/staged" >log
expect_match '^prefix=/opt/hls$' staged/opt/hls/lib/pkgconfig/hls.pc
make -C clone uninstall PREFIX=/opt/hls DESTDIR="$PWD/staged" >log
expect_equal '' "$(find staged ! -type d)"
rm -rf clone
PATH=$HOME/hls/bin:/usr/bin:/bin

# block LANGUAGE NUMBER
block() {
    awk -v start="\`\`\`$1" -v wanted="$2" \
        '/^```$/ { inside = 0 } inside; $0 == start { inside = ++seen == wanted }' "$SOURCE/README.md"
}

block c 1 >table.c
for number in 1 2; do
    rm -f table
    block sh "$number" >commands
    expect_status 0 bash -e commands
    expect_equal 8 "$(wc -l <out)"
    expect_match '^rank 7 reads 3.5$' out
    expect_match 'table +node +128.0 MiB .* 1 +default +896.0 MiB' err
    ldd table >libraries
    expect_match "$HOME/hls/lib/hls/libmpi.so.40" libraries
    expect_no_match "$SOURCE|clone" libraries
done

for command in "$HOME"/hls/bin/*; do
    expect_match "[Uu]sage" <("$command" --help)
    expect_match HLS <("$command" --version)
    MANPATH=$HOME/hls/share/man man --warnings "$(basename "$command")" >page 2>err
    expect_match SYNOPSIS page
    expect_equal '' "$(cat err)"
done

block sh 3 >commands
expect_status 0 bash -e commands
expect_match '"pragma":"#pragma hls node\(table\)"' run.html
hlsprof counters >listed
expect_match 'sde:::HLS::' listed
ldd "$HOME"/hls/lib/hls/kernels* >libraries
expect_no_match "$SOURCE|clone|not found" libraries
