#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# With hlscc as its compiler, CMake finds that MPI needs nothing more.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

CC=hlscc cmake -S "$HERE/project" -B . -DLANGUAGES=C
cmake --build .
expect_relaxed in_c
expect_shared ./in_c
