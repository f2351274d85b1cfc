#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Alignments hold beyond a page and a huge page, up to the largest that GCC accepts.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >aligned.c <<'END'
#include <assert.h>
_Alignas(ALIGNMENT) char zeros[3], filled[3] = "ab";
#pragma hls node(zeros)
#pragma hls core(filled)
int main(void) {
    volatile unsigned long addresses = (unsigned long)zeros | (unsigned long)filled;
    assert(addresses % ALIGNMENT == 0);
    assert(zeros[1] == 0 && filled[1] == 'b');
}
END
for shift in 7 16 22 28; do
    hlscc -O2 -DALIGNMENT=$((1 << shift)) aligned.c
    hlsrun -n 3 ./a.out || fail "status $? at an alignment of 2^$shift"
done
