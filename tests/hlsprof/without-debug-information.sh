#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Objects then go by their symbols, or by offsets, and the user is told how to get lines.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

build_main app -g0 <<'END'
static char table[1 << 20];
memset(table, 1, sizeof table);
memset(malloc(2 << 20), 1, 2 << 20);
END
record -- hlsrun -n 2 ./app
expect_match 'app has no debug information.*-g' err
expect_match '^Note: app has no debug information' text
expect_match '^table: saves 1.0 MiB' text
expect_match '#pragma hls node\(table\)' text
expect_match '^heap from main.*: saves 2.0 MiB' text

strip app
record -- hlsrun -n 2 ./app
expect_match 'do not strip it' text
expect_match '^heap from app!0x[0-9a-f]+.*: saves 2.0 MiB' text
