#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A descriptor in the module costs one load; one behind the GOT costs two.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

instructions() {
    objdump --no-show-raw-insn --no-addresses "--disassemble=$1" sites.so |
        sed -En 's/^\t(cs )?(mov +[^ ]+|nop|[a-z]+).*/\2/; T; s/ +(0x[0-9a-f]+)?/ /; s/q$//; p' | xargs
}

gcc -shared "$HERE/sites.S" "$STUB" -o sites.so
expect_relaxes 4 sites.so
expect_equal 'mov (%rip),%rax nop ret' "$(instructions direct)"
expect_equal 'mov (%rip),%rax mov (%rax),%rax nop ret' "$(instructions through_got)"
expect_equal 'lea lea call ret mov (%rax),%rax ret' "$(instructions lookalike)"
nm --dynamic sites.so >exported
expect_no_match hls_get_addr exported
