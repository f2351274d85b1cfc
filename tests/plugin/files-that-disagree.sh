#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A variable that is HLS in one file and plain in another fails to link, by name.
# shellcheck source=helpers.bash
source "$TESTS/plugin/helpers.bash"

printf 'int table[4];\n#pragma hls node(table)\n' >defines-hls.c
printf 'extern int table[4];\n#pragma hls node(table)\nint main(void) { return *table; }\n' >uses-hls.c
echo 'int table[4];' >defines-plain.c
echo 'extern int table[4]; int main(void) { return *table; }' >uses-plain.c
echo 'int table[4]; int main(void) { return *table; }' >defines-and-uses-plain.c

for flag in -fno-lto -flto -fcommon; do
    hlscc -O2 "$flag" -c ./*.c
    hlscc -O2 "$flag" --no-relax defines-hls.o uses-hls.o
    expect_error 'table' hlscc "$flag" --no-relax defines-hls.o uses-plain.o
    expect_error 'table\.hls' hlscc "$flag" --no-relax defines-plain.o uses-hls.o
    expect_error 'table' hlscc "$flag" --no-relax defines-hls.o defines-and-uses-plain.o
done

sed 's/node/core/' uses-hls.c >other-scope.c
hlscc defines-hls.c other-scope.c
expect_error "'table' is defined with scope node but declared with scope core" hlsrun -n 2 ./a.out
