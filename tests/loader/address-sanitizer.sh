#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# AddressSanitizer works in a rank, and names the line.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

build_main overflow -fsanitize=address <<'END'
    static int table[4];
    table[rank + (argc > 1)] = 1;
    printf("%d\n", table[0]);
END
expect_status 0 hlsrun -n 4 ./overflow
expect_status 1 hlsrun -n 4 ./overflow past
expect_match global-buffer-overflow err
expect_match '#0 .* in main .*overflow.c:[0-9]+' err
