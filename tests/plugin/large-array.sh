#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# An array beyond the reach of the small code model takes no room in the program.
# shellcheck source=helpers.bash
source "$TESTS/plugin/helpers.bash"

cat >large.c <<'END'
char large[5UL << 30];
#pragma hls node(large)
int main(void) { return large[sizeof large - 1]; }
END
hlscc -O2 large.c
(($(size a.out | awk 'NR == 2 { print $4 }') < 100000)) || fail "too large: $(size a.out)"
