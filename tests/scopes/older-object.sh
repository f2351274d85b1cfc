#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# An object of ABI 1 links and runs beside today's, and shares its variables and singles with them.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >main.c <<'C'
#include <stdio.h>
extern int table[4];
#pragma hls node(table)
int update_table(int (**callback)(void));
static int five(void) { return 5; }
int main(void) {
#pragma hls single(table)
    table[3] = 7;
    printf("%d\n", update_table(&(int (*)(void)){five}));
}
C
hlscc -c main.c "$TESTS/scopes/abi-1/table.s"
for linker in $(linkers); do
    hlscc -fuse-ld="$linker" main.o table.o -o mixed
    for checks in --no-check '' --check; do
        expect_equal '671 671 671' "$(hlsrun -n 3 $checks ./mixed | xargs)"
    done
done
