#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Where --bind-to and --map-by put ranks, as --report-bindings and the kernel tell it.
# shellcheck source=helpers.bash
source "$TESTS/scopes/helpers.bash"

build_main allowed <<'C'
    system("grep Cpus_allowed_list /proc/self/status");
C

# expect_cores 'CORES...' OPTION...: the cores of each rank in turn.
expect_cores() {
    expect_status 0 hlsrun --topology 'package:2 l2:2 core:2 pu:2' --report-bindings "${@:2}" ./allowed
    expect_equal "$1" "$(sort err | sed -E 's/.* cores? ([-0-9,]+) .*/\1/' | xargs)"
}
expect_cores '0-1 2-4 5-7' -n 3
expect_cores '0 2 5' -n 3 --bind-to core
expect_cores '0-3 0-3 4-7' -n 3 --bind-to socket
expect_cores '0-1 4-5' -n 2 --bind-to l2cache:overload-allowed
expect_cores '0 4 1' -n 3 --map-by socket --bind-to core
expect_cores '0-2 3-5' -n 2 --map-by slot:PE=3 --bind-to core
# A described machine binds nothing.
expect_equal "$(grep Cpus_allowed_list /proc/self/status)" "$(sort -u out)"

expect_status 0 hlsrun -n 2 --bind-to none --report-bindings ./allowed
expect_match 'not bound' err
expect_equal "$(grep Cpus_allowed_list /proc/self/status)" "$(sort -u out)"
expect_status 0 hlsrun -n 1 --bind-to hwthread --report-bindings ./allowed
expect_match "bound to core 0 \(processor $(cut -f 2 out)\)" err

expect_error "bad --bind-to 'chair'" hlsrun --bind-to chair ./allowed
expect_error "bad --map-by 'ppr:0:core'" hlsrun --map-by ppr:0:core ./allowed
expect_error 'room for 2 ranks on this node, not 3' \
    hlsrun -n 3 --topology 'package:2 pu:2' --map-by ppr:1:socket ./allowed
