#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A variable that needs more than this runtime knows is refused by name.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >newer.c <<'C'
#include "runtime/abi.h"
static struct hls_variable table = {.magic = HLS_VARIABLE_MAGIC, .version = HLS_ABI_VERSION,
                                    .size = 8, .alignment = 8, .name = "table"};
__attribute__((constructor)) static void attach(void) {
    table.CHANGE;
    hls_attach(&table, table.scope);
}
int main(void) {
    return !table.address;
}
C
hlscc -I"$SOURCE" -DCHANGE=size++ newer.c -o newer
expect_status 0 hlsrun -n 2 ./newer
for change in version++ scope=HLS_SCOPE_COUNT kind=200 policy=200; do
    hlscc -I"$SOURCE" -DCHANGE=$change newer.c -o newer
    expect_error "^hlsrun: 'table' was compiled by a newer HLS; use that one's" hlsrun -n 2 ./newer
done
