#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The toolchain file gives the plugin and hlsrun even to a project that drops FindMPI's flags.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

cmake -S "$HERE/project" -B . -DLANGUAGES='C;CXX;Fortran' -DUSE=VARIABLES \
    -DCMAKE_TOOLCHAIN_FILE="$BUILD/lib/cmake/HLS/toolchain.cmake"
cmake --build .
expect_ctest 3
for program in in_c in_cxx in_fortran; do
    expect_relaxed "$program"
done
