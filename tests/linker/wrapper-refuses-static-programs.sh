#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A program that could not load libhls is refused when it is linked.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

echo 'int main(void) { return 0; }' >main.c
expect_error '^hlscc: .*dynamic linking.*remove -static' hlscc -static main.c
expect_error '^hlscxx: .*dynamic linking.*remove -static' hlscxx -static-pie main.c
[[ ! -e a.out ]] || fail "a refused program was linked"

hlscc -static -c main.c
hlscc -no-pie -pie -static-libgcc main.o -Wl,-static -Wl,-Bdynamic
