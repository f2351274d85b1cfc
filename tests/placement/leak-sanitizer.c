// SPDX-License-Identifier: GPL-3.0-or-later
// Neither the heaps' own records nor a block that only a placed one points to count as lost.
// ranks: 2
// flags: -fsanitize=address
// hlsrun: --auto-place high_bw:1M
#include <stdlib.h>

static void *volatile shared;
#pragma hls node(shared)
static void *volatile *volatile placed;

int main(void) {
    placed = malloc(1 << 20);
    placed[0] = malloc(10);
#pragma hls single(shared)
    shared = malloc(20);
    return 0;
}
