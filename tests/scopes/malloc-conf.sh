#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# MALLOC_CONF, which is meant for a program's own jemalloc, does not reach the heaps of HLS data.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >aligned.c <<'END'
#include <stdlib.h>
static char *block;
#pragma hls node(block)
int main(void) {
#pragma hls single(block)
    block = aligned_alloc(8192, 1 << 20);
#pragma hls single(block)
    free(block);
}
END
hlscc aligned.c -o aligned
MALLOC_CONF=retain:false,zero:true,nonsense:1 expect_status 0 hlsrun -n 2 ./aligned
expect_no_output cat err
