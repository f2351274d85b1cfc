#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Compiled sites link and relax in a program and in a library that uses its variable.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

cat >library.c <<'END'
extern int answer;
#pragma hls node(answer)
int ask(void) { return answer; }
END
sed 's/sees = answer/ask(void), sees = ask()/' "$HERE/project/main.c" >main.c
hlscc -O2 -ffunction-sections -fdata-sections -fPIC -c library.c
hlscc -O2 -ffunction-sections -fdata-sections -c main.c

for linker in $(linkers); do
    hlscc -fuse-ld="$linker" -Wl,--gc-sections -shared library.o -o library.so
    hlscc -fuse-ld="$linker" -Wl,--gc-sections main.o "$PWD/library.so" -o program
    expect_relaxed library.so
    expect_relaxed program
    expect_shared ./program
done

for linker in $(linkers | grep -vx lld); do # lld cannot run GCC's link-time optimiser.
    hlscc -fuse-ld="$linker" -O2 -flto main.c library.c -o program
    expect_relaxed program
    expect_shared ./program
done
