#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# 160 MiB do not fit in the 128 MiB of HBM.

prepare() {
    cat >full.c <<'C'
#include "tests/numa/pages.h"
#include <hls.h>
#include <stdlib.h>
static char big[160 * MIB];
#pragma hls numa(big) kind(high_bw) policy(POLICY)
int main(void) {
    show_pages("refused", hls_malloc(HLS_KIND_HIGH_BW | HLS_POLICY_BIND, 160 * MIB), 1);
    // Neither the refused block nor a freed one may keep its pages.
    void *block = hls_malloc(HLS_KIND_HIGH_BW | HLS_POLICY_BIND, 80 * MIB);
    show_pages("fits", block, 1);
    free(block);
    SHOW(big);
}
C
    cat >reuse.c <<'C'
#include "tests/numa/pages.h"
#include <hls.h>
#include <stdlib.h>
#include <string.h>
// Takes 72 MiB of HBM in blocks of this size, and frees them.
static void use(const char *name, unsigned policy, size_t size) {
    char *blocks[18];
    size_t count = 72 * MIB / size;
    for (size_t i = 0; i < count; i++)
        blocks[i] = memset(hls_malloc(HLS_KIND_HIGH_BW | policy, size), 1, size);
    show_pages(name, blocks[count - 1] + size - MIB, MIB);
    while (count--)
        free(blocks[count]);
}
int main(void) {
    use("first", HLS_POLICY_PREFERRED, 4 * MIB);
    use("bound", HLS_POLICY_BIND, 4 * MIB);
    use("huge", HLS_POLICY_PREFERRED, 72 * MIB);
}
C
    build hlscc reuse.c
    build hlscc full.c -DPOLICY=bind
    mv full bound
    build hlscc full.c -DPOLICY=preferred
}

check() {
    local kills
    kills=$(grep oom_kill /proc/vmstat)
    expect_status 0 hlsrun -n 2 --report ./full
    expect_pages <<'TABLE'
refused NULL NULL
fits    2    3
big     0,2  1,3
TABLE
    expect_match '^  big +high_bw +preferred +2-3 +([6-9][0-9]|1[0-2][0-9])\.[0-9] MiB .* on node 0, .* on node 3$' err
    expect_status 1 hlsrun -n 2 ./bound
    expect_match "cannot bind 'big' \(160.0 MiB\) to high_bw memory: node [23] has 12[0-9.]+ MiB" err
    expect_status 0 hlsrun -n 1 --bind-to core ./reuse
    printf '%s 2\n' first bound huge | expect_pages
    expect_equal "$kills" "$(grep oom_kill /proc/vmstat)"
}
