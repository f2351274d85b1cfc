#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Debian's HPC Challenge binary passes its own checks on even and uneven hosts.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"
need_hosts

need_command hpcc
sed 's/^1000 /200 /' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
for layout in 2+2 1+2+1; do
    rm -f hpccoutf.txt
    on_hosts $layout hpcc
    expect_match '^CommWorldProcs=4$' hpccoutf.txt
    expect_match '^Success=1$' hpccoutf.txt
    expect_no_match 'FAILED|\(failed\)' hpccoutf.txt
done
