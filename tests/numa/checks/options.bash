#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# --placement and --auto-place, for variables, call stacks, byte ranges and sizes.

prepare() {
    cat >app.c <<'C'
#include "tests/numa/pages.h"
#include <stdlib.h>
#define BLOCK(name, size) show_pages(name, malloc(size), size)
char zeros[MIB], initialized[MIB] = {1}, unlisted[MIB], cut[MIB], shared[MIB], shared_cut[MIB];
#pragma hls numa(shared, shared_cut) kind(high_bw)
static void make(const char *name) {
#line 100
    BLOCK(name, MIB);
}
int main(void) {
#line 200
    make("first_caller");
    make("second_caller");
    make("other_caller");
    BLOCK("interleaved", 6 * MIB);
    char *block = malloc(MIB);
    void *volatile grown = malloc(10);
    show_pages("block_head", block, MIB / 4);
    show_pages("block_tail", block + MIB / 4, MIB / 4 * 3);
    show_pages("grown", realloc(grown, MIB), MIB);
    BLOCK("below", MIB / 2 - 1);
    BLOCK("smallest", MIB / 2);
    BLOCK("largest", 2 * MIB);
    BLOCK("above", 2 * MIB + 1);
    grown = malloc(10);
    show_pages("grown_into_range", grown = realloc(grown, MIB), MIB);
    show_pages("grown_past_range", realloc(grown, 3 * MIB), 3 * MIB);
    SHOW(zeros), SHOW(initialized), SHOW(unlisted), SHOW(shared);
    show_pages("cut_head", cut, MIB / 4);
    show_pages("cut_middle", cut + MIB / 2, MIB / 4);
    show_pages("shared_head", shared_cut, MIB / 2);
    show_pages("shared_tail", shared_cut + MIB / 2, MIB / 2);
}
C
    build hlscc app.c
    cat >app.place <<'FILE'
zeros @ high_bw bind
initialized @ memkind/pmem
cut[512K:768K] @ high_bw
shared @ large_cap interleave
shared_cut[524288:1048576] @ low_lat
app.c:100 > app.c:200 @ memkind/hbwmalloc
app.c:100 > app.c:201 @ large_cap bind
app.c:100 @ posix
app.c:203 @ high_bw interleave
app.c:204[0:256K] @ high_bw
app.c:204 @ large_cap
app.c:205 @ large_cap
FILE
}

check() {
    expect_status 0 hlsrun -n 2 --placement app.place --auto-place high_bw:512K:2M --report ./app
    expect_no_match 'matched nothing' err
    expect_pages <<'TABLE'
zeros            2   3
initialized      4   5
unlisted         0   1
cut_head         0   1
cut_middle       2   3
shared           0,4 1,5
shared_head      2   3
shared_tail      0   1
first_caller     2   3
second_caller    4   5
other_caller     0   1
interleaved      0,2 1,3
block_head       2   3
block_tail       4   5
grown            4   5
below            0   1
smallest         2   3
largest          2   3
above            0   1
grown_into_range 2   3
grown_past_range 2   3
TABLE
    expect_match '^  app.c:204\[0:256K\] +high_bw +preferred +2-3 +0 B +256.0 KiB on node 2, 256.0 KiB on node 3$' err
}
