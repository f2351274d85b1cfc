#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The example programs are correct, and pass their own checks under --check too.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# passes PROGRAM ARG...
passes() {
    hlscc -O2 -DPER_CACHE "$SOURCE/apps/$1.c" -o program -lm
    expect_status 0 hlsrun -n 5 --topology 'package:2 l3:1 core:3 pu:1' --check ./program "${@:2}"
    expect_no_output cat err
}

passes eos 2 20
passes ewald 1 64
passes raytrace 2 63
passes mesh 256 1 3
passes matrix 256 1 3
