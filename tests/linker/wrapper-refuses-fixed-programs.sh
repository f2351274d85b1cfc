#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A program that hlsrun could not load is refused when it is linked.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

echo 'int main(void) { return 0; }' >main.c
expect_error '^hlscc: .*each rank.*remove -static' hlscc -static main.c
expect_error '^hlscxx: .*each rank.*remove -static' hlscxx -static-pie main.c
expect_error '^hlscc: .*position-independent.*remove -no-pie' hlscc -no-pie main.c
[[ ! -e a.out ]] || fail "a refused program was linked"

hlscc -static -c main.c
hlscc -no-pie -pie -static-libgcc main.o -Wl,-static -Wl,-Bdynamic
