#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Both forms of site work before and after relaxation, whoever links them and however.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

gcc -c "$HERE/sites-main.c" "$HERE/sites.S"
ar qcs sites.a sites.o

# check COUNT FILE: FILE is ./program or its library.
check() {
    ./program || fail "wrong before relaxation with $linker"
    expect_relaxes "$1" "$2"
    ./program || fail "wrong after relaxation with $linker"
    expect_relaxed "$2"
}

for linker in $(linkers); do
    link=(gcc "-fuse-ld=$linker")
    "${link[@]}" sites-main.o sites.o "$STUB" -o program
    expect_equal 4 "$(stub_calls program)"
    check 4 program
    "${link[@]}" sites-main.o sites.a "$STUB" -Wl,--gc-sections -o program
    check 3 program
    "${link[@]}" sites-main.o sites.o "$STUB" -s -o program
    check 4 program
    "${link[@]}" sites-main.o sites.o "$STUB" -no-pie -o program
    check 4 program
    "${link[@]}" -shared sites.o "$STUB" -o sites.so
    "${link[@]}" sites-main.o ./sites.so -o program
    check 4 sites.so
done
