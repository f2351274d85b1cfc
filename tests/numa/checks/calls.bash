#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# hls_malloc and its companions.

prepare() {
    cat >calls.c <<'C'
#include "tests/numa/pages.h"
#include <hls.h>
#include <stdio.h>
#include <stdlib.h>
static char *shared;
#pragma hls node(shared)
int main(void) {
    const char *kinds[] = {"default", "high_bw", "low_lat", "large_cap"};
    const char *policies[] = {"preferred", "bind", "interleave"};
    const unsigned flags[] = {HLS_POLICY_PREFERRED, HLS_POLICY_BIND, HLS_POLICY_INTERLEAVE};
    for (int i = 0; i < 12; i++) {
        char name[32];
        sprintf(name, "%s_%s", kinds[i / 3], policies[i % 3]);
        show_pages(name, hls_malloc(i / 3 | flags[i % 3], 6 * MIB), 6 * MIB);
    }
    show_pages("calloc", hls_calloc(HLS_KIND_HIGH_BW, 3, 8), 24);
    show_pages("aligned", hls_aligned_alloc(HLS_KIND_LARGE_CAP, MIB, 100), 100);
    void *block = realloc(hls_malloc(HLS_KIND_HIGH_BW, 10), MIB);
    show_pages("realloc", block, MIB);
    show_pages("hls_realloc", hls_realloc(HLS_KIND_LARGE_CAP, block, MIB), MIB);
#pragma hls single(shared)
    shared = hls_malloc(HLS_KIND_HIGH_BW, 6 * MIB);
    show_pages("in_single", shared, 6 * MIB);
    return !hls_kind_available(HLS_KIND_HIGH_BW);
}
C
    build hlscc calls.c
}

check() {
    expect_status 0 hlsrun -n 2 ./calls
    every_kind | expect_pages
    expect_pages <<'TABLE'
calloc               2   3
aligned              4   5
realloc              2   3
hls_realloc          4   5
in_single            2,3 2,3
TABLE
}
