#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Debian's HPC Challenge binary passes its own checks.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# The example has a 2 x 2 grid. The order of the matrix sets the size of every benchmark.
need_command hpcc
sed 's/^1000 /200 /' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
hlsrun -n 4 hpcc
expect_match '^CommWorldProcs=4$' hpccoutf.txt
expect_match '^Success=1$' hpccoutf.txt
expect_no_match 'FAILED|\(failed\)' hpccoutf.txt
