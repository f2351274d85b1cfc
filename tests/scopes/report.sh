#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What --report counts, the heap included, and variables that memory cannot hold.
# shellcheck source=helpers.bash
source "$TESTS/scopes/helpers.bash"

build_cases cases -fopenmp <<'C'
    static char *blocks[2];
#pragma hls socket(blocks)
#pragma hls single(blocks, narrow)
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 2; i++)
        blocks[i] = malloc(1 << 20);
    CASE("free-variable") free(wide);
C
expect_status 0 hlsrun -n 4 --topology 'package:2 core:2 pu:1' --report ./cases none
expect_match '^  wide +node +19.5 KiB +0 B +1 +default +58.6 KiB$' err
expect_match '^  narrow +socket +19.5 KiB +0 B +2 +default +39.1 KiB$' err
expect_match 'blocks +socket +16 B +2.0 MiB +2 +default +4.0 MiB$' err
expect_match 'saved in all: 4.1 MiB \(4[23][0-9]{5} bytes\)' err
expect_stop free-variable "'wide' is an HLS variable, so it cannot be freed"

build_main plain </dev/null
ranks_are_threads || hlscc plain.c -o plain
expect_status 0 hlsrun -n 2 --report ./plain
expect_match 'no HLS variables' err

build_cases cases <<'C'
    static char huge[1L << 46];
#pragma hls socket(huge)
    huge[rank] = 1;
C
expect_stop none "not enough memory for HLS variable '.*huge' \(2 x 64.0 TiB at scope socket\)"
