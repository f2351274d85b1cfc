#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Ranks share elements beyond 2 and 4 GiB, by constant and by computed index, in any code model.
# The array takes no room in the program.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >large.c <<'END'
#include <assert.h>
char large[5UL << 30];
int after = 7;
#pragma hls node(large, after)
int main(int argc, char **argv) {
    volatile unsigned long middle = 3UL << 30;
#pragma hls single(large)
    {
        large[3UL << 30] = 1;
        large[middle + (1UL << 30)] = 2;
        large[sizeof large - 1] = 3;
    }
    assert(large[0] == 0 && large[middle] == 1 && large[4UL << 30] == 2);
    assert(large[middle + (2UL << 30) - 1] == 3 && after == 7);
}
END
for flags in -O0 -O2 '-O2 -mcmodel=medium' '-O2 -mcmodel=large'; do
    read -ra words <<<"$flags"
    hlscc "${words[@]}" large.c
    (($(size a.out | awk 'NR == 2 { print $4 }') < 100000)) || fail "too large: $(size a.out)"
    hlsrun -n 3 ./a.out || fail "status $? with $flags"
done
