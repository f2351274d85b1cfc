#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each scope and level, spelt through macros, is shared by the ranks that the machine says.
# shellcheck source=helpers.bash
source "$TESTS/plugin/helpers.bash"

cat >scopes.c <<'END'
#include <stdio.h>
#define LEVEL 2
#define PAIR per_l3, per_llc
int per_node, per_socket, per_numa, per_numa2, per_l1, per_l2, PAIR, per_core;
#pragma hls node(per_node) concurrent
#pragma hls socket(per_socket) concurrent
#pragma hls numa(per_numa) concurrent
#pragma hls numa(per_numa2) level(LEVEL) concurrent
#pragma hls cache(per_l1) concurrent
#pragma hls cache(per_l2) level(LEVEL) concurrent
#pragma hls cache(per_l3) level(3) concurrent
#pragma hls cache(per_llc) level(llc) concurrent
#pragma hls core(per_core) concurrent
int main(void) {
    int *all[] = {&per_node, &per_socket, &per_numa2, &per_numa, &per_llc, &per_l3,
                  &per_l2, &per_l1, &per_core};
    for (int i = 0; i < 9; i++)
        __atomic_add_fetch(all[i], _HLS, __ATOMIC_RELAXED);
#pragma hls barrier(PAIR, per_node)
#pragma hls single(per_node)
    for (int i = 0; i < 9; i++)
        printf("%d ", *all[i]);
}
END
for mode in -fno-directives-only -fdirectives-only; do
    hlscc -O2 -save-temps "$mode" scopes.c
    expect_equal '32 16 16 8 4 4 2 1 1 ' \
        "$(hlsrun -n 32 --topology 'pack:2 numa:2 l3:2 l2:2 l1:2 core:1 pu:1' ./a.out)"
done
