#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# From a real run, HBM gets the arrays that are swept. It gets no table that is read at random, and
# no constant, which hlsrun cannot move.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

cat >app.c <<'END'
#include <stdlib.h>
#define SIZE (8 << 20)
volatile char up[SIZE], down[SIZE], table[SIZE];
const char constant[SIZE] = {1};
int main(void) {
    int sum = 0;
    for (int i = 0; i < SIZE; i += 64)
        sum += up[i] + down[SIZE - 1 - i] + table[rand() % SIZE] + constant[i];
    return sum != 1;
}
END
hlscc -g --profile app.c -o app
for sets in --cache --all-sets; do
    expect_status 0 hlsprof record --cache-size 1M $sets -- hlsrun -n 2 ./app
    expect_equal '[["constant",10],["down",10],["table",0],["up",10]]' "$(
        hlsprof report --json run.db | jq -c '[.objects[] | select(.size == 8388608)
            | [.name, (.misses | 10 * .streamed / (.loads + .stores) | round)]] | sort')"
done

advise run.db --topology "$(calibrate_with_hbm 500)"
expect_placed 'up @ high_bw' 'down @ high_bw'
expect_all_lines_match ./app
