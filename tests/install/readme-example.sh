#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Installed from a copy of the tree that is then deleted, the README's example works as written.
# shellcheck source=helpers.bash
source "$TESTS/install/helpers.bash"

clone_tree
mkdir home
export HOME=$PWD/home
make -C clone install PREFIX="$HOME/hls" >log
expect_no_match '^  (CC|CXX|AS) .*\.[os]$' log
make -C clone install PREFIX=/opt/hls DESTDIR="$PWD/staged" >log
expect_match '^prefix=/opt/hls$' staged/opt/hls/lib/pkgconfig/hls.pc
make -C clone uninstall PREFIX=/opt/hls DESTDIR="$PWD/staged" >log
expect_no_output find staged ! -type d
rm -rf clone
PATH=$HOME/hls/bin:/usr/bin:/bin

expect_readme_example 1 "$HOME/hls"
expect_readme_example 2 "$HOME/hls"

for command in "$HOME"/hls/bin/hls*; do
    expect_match "[Uu]sage" <("$command" --help)
    expect_match HLS <("$command" --version)
    MANPATH=$HOME/hls/share/man man --warnings "$(basename "$command")" >page 2>err
    expect_match SYNOPSIS page
    expect_no_output cat err
done

expect_readme_advice
hlsprof counters >listed
expect_match 'sde:::HLS::' listed
ldd "$HOME"/hls/lib/hls/kernels* >libraries
expect_no_match "$SOURCE|clone|not found" libraries
