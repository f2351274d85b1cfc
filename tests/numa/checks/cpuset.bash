#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A job on the second socket, without its HBM, and the machine as hlsinfo sees it.

prepare() {
    cat >confined.c <<'C'
#include "tests/numa/pages.h"
#include <hls.h>
char plain[MIB], fast[MIB], large[MIB];
#pragma hls node(plain)
#pragma hls node(fast) kind(high_bw)
#pragma hls node(large) kind(large_cap) policy(bind)
int main(void) {
    SHOW(plain), SHOW(fast), SHOW(large);
    show_pages("bound", hls_malloc(HLS_KIND_HIGH_BW | HLS_POLICY_BIND, MIB), MIB);
}
C
    build hlscc confined.c
}

check() {
    expect_status 0 hlsinfo
    expect_match '^ +3 +4-7 .* high_bw +12[0-9.]+ MiB +409600 MiB/s \(firmware\) +110 ns \(firmware\)$' out

    local -r group=/sys/fs/cgroup/job
    echo +cpuset >/sys/fs/cgroup/cgroup.subtree_control
    mkdir "$group"
    echo 4-7 >"$group/cpuset.cpus"
    echo 1-2,5 >"$group/cpuset.mems"
    echo $$ >"$group/cgroup.procs"
    expect_status 0 hlsrun -n 2 --report ./confined
    expect_pages <<'TABLE'
plain 1    1
fast  1    1
large 5    5
bound NULL NULL
TABLE
    expect_match '^  fast +high_bw +preferred +missing +1.0 MiB +1.0 MiB on node 1$' err
}
