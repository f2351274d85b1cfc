#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A table on one socket shows high imbalance, and the same table at `numa` scope shows none.

prepare() {
    cat >app.c <<'C'
#include <numa.h>
_Alignas(4096) volatile char bound[4 << 20], copied[4 << 20];
#pragma hls node(bound)
#pragma hls numa(copied)
__attribute__((noipa)) void sweep(volatile char *table) {
    for (int i = 0; i < sizeof bound; i += 64)
        table[i];
}
int main(void) {
#pragma hls single(bound)
    numa_tonode_memory((char *)bound, sizeof bound, 0);
#pragma hls single(bound)
    numa_police_memory((char *)bound, sizeof bound);
#pragma hls single(copied)
    numa_police_memory((char *)copied, sizeof copied);
    sweep(bound);
    sweep(copied);
}
C
    build hlscc app.c --profile
}

check() {
    expect_status 0 hlsprof record --latency --cache-size 1M -- hlsrun -n 2 ./app
    hlsprof report run.db >text
    expect_match ' 1\.00  [-a-z]+ +sweep: bound$' text
    expect_match ' 0\.00  [-a-z]+ +sweep: copied$' text
}
