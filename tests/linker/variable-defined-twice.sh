#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A global may not be HLS in one file and ordinary in another. Statics may share its name.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

cat >shared.c <<'END'
int twin, global_here;
static int static_here, static_in_both;
#pragma hls node(twin, global_here, static_here, static_in_both)
int main(void) { return twin + global_here + static_here + static_in_both; }
END
echo 'int twin = 1;' >twin.c
echo 'int static_here; static int global_here, static_in_both;' >namesakes.c
# Tentative definitions merge, so no linker sees a duplicate.
hlscc -fPIC -fcommon -c shared.c twin.c namesakes.c

for linker in $(linkers); do
    hlscc -fuse-ld="$linker" shared.o namesakes.o -o namesakes
    hlscc -fuse-ld="$linker" shared.o namesakes.o -shared -o library.so
    expect_error '\btwin\b' hlscc -fuse-ld="$linker" shared.o twin.o -o program
    expect_error '\btwin\b' hlscc -fuse-ld="$linker" twin.o shared.o -o program
    [[ ! -e program ]] || fail "$linker left a program with two variables"
done

# Only mold can be made to link such a file.
linkers | grep -x mold >/dev/null || skip "this system has no mold that GCC can run"
for flags in -shared '-shared -s' -rdynamic; do
    read -ra words <<<"$flags"
    hlscc --no-relax -fuse-ld=mold -Wl,--no-fatal-warnings "${words[@]}" shared.o twin.o -o linked
    cp linked original
    expect_error "^hls-relax: linked: 'twin' is an HLS variable in some" hls-relax linked
    cmp original linked
done
