#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"
export LC_ALL=C

gcc_major() {
    hlscc -dumpversion | cut -d. -f1
}

# expect_diagnostics FILE [FLAG...]: compiles standard input as FILE. Each line that ends in
# `// error: REGEX` or `// warning: REGEX` must get that diagnostic, and no other line any.
expect_diagnostics() {
    local line expected
    compile_marked // hlscc "$@"
    while read -r line expected; do
        expect_match "^$1:$line:([0-9]+:)? ${expected%%:*}: .*${expected#*: }" err
    done <marked
}
