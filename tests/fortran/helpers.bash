#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"
export LC_ALL=C

# expect_diagnostics FILE [FLAG...]: compiles standard input as FILE. Each line that ends in
# `! Error: REGEX` or `! Warning: REGEX` must get that diagnostic, and no other line any.
expect_diagnostics() {
    local line expected
    compile_marked ! hlsfort "$@"
    while read -r line expected; do
        grep -Eiq "^$1:$line:([0-9-]+:)? ${expected%%:*}: .*${expected#*: }" err ||
            fail "line $line lacks '$expected' in: $(cat err)"
    done <marked
}
