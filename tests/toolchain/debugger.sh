#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# gdb prints the current values of HLS variables: global, static, local to a function and in a library.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

printf 'int elsewhere[2] = {5, 6};\n#pragma hls node(elsewhere)\n' >library.c
cat >main.c <<'END'
int table[4];
static double hidden = 2.5;
extern int elsewhere[2];
#pragma hls node(table, hidden, elsewhere)
__attribute__((noipa)) void checkpoint(void) {}
int main(void) {
    static int local = 8;
#pragma hls node(local)
#pragma hls single(table, local)
    table[3] = 40 + local++, hidden *= 3, elsewhere[1]++;
    checkpoint();
    return table[3] + hidden + elsewhere[1] + local != 71.5;
}
END
need_gdb
for flags in -O0 -O2 -flto; do
    hlscc -g -O2 "$flags" -fPIC -shared library.c -o library.so
    hlscc -g -O2 "$flags" main.c "$PWD/library.so"
    hlsrun -n 2 --gdb ./a.out >out 2>&1 <<'END'
break checkpoint
run
print table[3]
continue
up
printf "%d %g %d %d\n", table[3], hidden, elsewhere[1], local
continue
END
    expect_match '[$]1 = 48$' out
    expect_match ' 48 7.5 7 9$' out
    expect_match 'exited normally' out
done
