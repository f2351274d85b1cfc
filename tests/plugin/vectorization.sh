#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Loops over HLS arrays vectorise exactly as they do over plain globals.
# shellcheck source=helpers.bash
source "$TESTS/plugin/helpers.bash"

cat >loops.c <<'END'
double a[4096], b[4096], table[4096];
int count, indices[4096];
#pragma hls node(a, table, count)
void add(void) { for (int i = 0; i < 4096; i++) a[i] += b[i]; }
void bounded(void) { for (int i = 0; i < count; i++) indices[i] = i; }
void gather(void) { for (int i = 0; i < 4096; i++) b[i] = table[indices[i]]; }
void scale(double *out) { for (int i = 0; i < count; i++) out[i] = 2 * table[i]; }
END
# A processor for which this GCC uses gather instructions.
processor=sapphirerapids
(($(gcc_major) >= 11)) || processor=skylake
flags=(-O3 -mavx2 -mtune="$processor" -S loops.c)
read -ra compiler < <(hlscc --showme:command)
"${compiler[@]}" "${flags[@]}" -fopt-info-vec-optimized=plain -o plain.s
hlscc "${flags[@]}" -fopt-info-vec-optimized=shared -fchecking
expect_equal 4 "$(grep 'loop vectorized' plain | cut -d: -f2 | sort -u | wc -l)"
diff plain shared
# One access for each variable in each function.
expect_equal 5 "$(grep -c 'call hls_get_addr' loops.s)"
