#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The plugin loads in GCC's other compilers.
# shellcheck source=helpers.bash
source "$TESTS/plugin/helpers.bash"

echo 'int apply(int (**f)(int)) { return (*f)(1); }' >plain.cc
hlscxx -O2 -fchecking -c plain.cc
printf 'subroutine nothing\nend subroutine\n' >plain.f90
hlsfort -O2 -fchecking -c plain.f90
