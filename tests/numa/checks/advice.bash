#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Record, advise from this machine's own memories, and run: only the hot data ends up in HBM.

prepare() {
    cat >app.c <<'C'
#include "tests/numa/pages.h"
#include <stdlib.h>
char idle[4 * MIB];
int main(int argc, char **argv) {
    volatile char *hot = malloc(2 * MIB);
    volatile char *table = malloc(16 * MIB);
    for (int step = 0; step < 2; step++)
        for (size_t i = 0; i < 2 * MIB; i += 64)
            hot[i] += table[i];
    if (argc > 1) {
        show_pages("hot", (char *)hot, 2 * MIB);
        show_pages("table_head", (char *)table, MIB);
        show_pages("table_tail", (char *)table + 15 * MIB, MIB);
        show_pages("idle", idle, MIB);
    }
}
C
    build hlscc app.c --profile
}

check() {
    expect_status 0 hlsprof record --cache-size 1M -- hlsrun -n 2 ./app
    expect_status 0 hlsprof advise run.db -o app.place
    expect_match "the firmware's bandwidth" out
    expect_status 0 hlsrun -n 2 --placement app.place ./app show
    expect_no_match 'matched nothing' err
    expect_pages <<'TABLE'
hot        2 3
table_head 2 3
table_tail 0 1
idle       0 1
TABLE
}
