#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The example programs, stripped of their pragmas, are ported again and save what was promised.
# shellcheck source=patch.bash
source "$TESTS/hlsprof/patch.bash"

# check PROGRAM VARIABLES ARGUMENT...
check() {
    grep -v '^#pragma hls' "$SOURCE/apps/$1.c" >"$1.c"
    port mpicc.openmpi hlscc "-O2 $1.c -lm" "${@:3}"
    expect_equal "$2" "$(shared)"
    expect_promised_saving "${@:3}"
}

cp "$SOURCE/apps/app.h" .
check eos table 16 5
check ewald table 6 16
expect_added '#pragma hls node(table) concurrent'
check matrix b 16384 1 2
check mesh table 16384 1 2
check raytrace scene 32 64
