#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The page of limits names exactly the libraries that the loader shares.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

sed -n '/ shared_libraries.. =/,/;$/p' "$SOURCE/runtime/loader/sharing.c" | grep -o '"[^"]*",' |
    grep -oE '[a-z][^:"]*' | sort >shared
expect_match '^libc$' shared
sed -n '/^### Libraries that ranks share/,/^#/p' "$SOURCE/docs/limits.md" | grep '^|' |
    grep -oP '\x60\K[\w.+-]+(?=\x60)' | sort | diff shared -
