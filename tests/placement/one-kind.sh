#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Where a kind is missing, `preferred` changes nothing and `bind` says so.
# shellcheck source=helpers.bash
source "$TESTS/placement/helpers.bash"

cat >app.c <<'C'
#include <hls.h>
#include <stdlib.h>
#include <string.h>
char table[1 << 20], plain[4096];
#pragma hls node(table) kind(high_bw) policy(POLICY)
int main(void) {
#pragma hls single(table)
    memset(table, 1, sizeof table);
    free(malloc(100));
    return hls_malloc(HLS_KIND_HIGH_BW | HLS_POLICY_BIND, 1) || hls_kind_available(HLS_KIND_HIGH_BW);
}
C
run() {
    hlsrun -n 2 --topology 'core:2 pu:1' "$@"
}
hlscc -g -DPOLICY=preferred app.c -o app
expect_status 0 run --report ./app
expect_match '^  table +node +1.0 MiB +0 B +1 +high_bw ' err
expect_placed <<<'table|1.0 MiB'
expect_match '^  table +high_bw +preferred +missing +1.0 MiB ' err

for object in plain:4.0 app.c:9:100; do
    echo "${object%:*} @ high_bw bind" >app.place
    expect_error "cannot bind '${object%:*}' \(${object##*:} .*B\) to high_bw" run --placement app.place ./app
done

hlscc -DPOLICY=bind app.c -o app
expect_error "cannot bind 'table' \(1.0 MiB\) to high_bw memory: the job has 0 B" run ./app
echo 'table @ high_bw' >app.place
expect_status 0 run --placement app.place ./app
