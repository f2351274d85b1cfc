#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The simulator agrees with the formulas, and an event that is no traffic does not.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

expect_error 'the kernels need 1 MiB' hlsprof validate -n 1 --cache-size 64K
size=$(($(nproc) * 2))M
expect_status 1 hlsprof validate -n 2 --cache-size "$size" --counters sde:::HLS::MESSAGE_BYTES
sed '/^Counted/,$d' out >simulated
sed -n '/^Counted/,$p' out >counted
for kernel in GEMM GEMV 'FFT copy' 'FFT transpose'; do
    expect_match "^  $kernel .* (0\.9|1\.0)[0-9]+  agrees$" simulated
    expect_match "^  $kernel .* too small to trust$" simulated
    expect_match "^  $kernel .* 0\.000  DISAGREES$" counted
done
