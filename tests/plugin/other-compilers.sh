#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The plugin loads in GCC's other compilers.
# shellcheck source=helpers.bash
source "$TESTS/plugin/helpers.bash"

echo 'int apply(int (**f)(int)) { return (*f)(1); }' >plain.cc
hlscxx -O2 -fchecking -c plain.cc
printf 'subroutine nothing\nend subroutine\n' >plain.f90
hlsfort -O2 -fchecking -c plain.f90

names() {
    awk 'NF > 1 { print $NF }' | sort -u
}

# The plugin's references are weak, so a missing symbol would show only when it is used. Outside
# the front ends' folders, all four compilers must have each. Those of libraries carry versions.
(cd "$SOURCE" && printf '%s\n' gcc-plugin/*.cc) | sed "s|.*|$BUILD/obj/&|; s|cc$|o|" |
    xargs --delimiter='\n' nm --undefined-only | names >referenced
nm --dynamic --undefined-only --with-symbol-versions "$BUILD/lib/hls.so" | names |
    grep -Fxf referenced >needed
for compiler in cc1 cc1plus f951 lto1; do
    nm --dynamic "$(hlscc -print-prog-name=$compiler)" | names >exported
    expect_no_output comm -13 exported needed
done
