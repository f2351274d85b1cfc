#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# timeout: 1500
# In the guest, on Debian 11's kernel: the races of tests/share, and a limit in version 1 of control
# groups. Open MPI is slow to start there, so it runs only what needs processes.
# shellcheck source=../share/helpers.bash
source "$TESTS/share/helpers.bash"
# shellcheck source=../share/limit.bash
source "$TESTS/share/limit.bash"

if [[ ${1-} != --inside ]]; then
    build_tampered
    build_plain blocked
    build_races mpicc.openmpi
    build_limit
    export NUMA_GUEST_RELEASE=bullseye NUMA_GUEST_CPUS=2 NUMA_GUEST_TIMEOUT=1400
    exec "$TESTS/numa/numa-guest" bash "$TESTS/debian-apps/share-linux-5.10.sh" --inside
fi

expect_match '^5\.10\.' <(uname -r)

mount -t tmpfs none /sys/fs/cgroup
mkdir /sys/fs/cgroup/memory
mount -t cgroup -o memory none /sys/fs/cgroup/memory
echo 1 >/sys/fs/cgroup/memory/memory.use_hierarchy
check_limit /sys/fs/cgroup/memory/limited memory.limit_in_bytes

# Its workers for io_uring cannot be told from outside, so an open ring stops all sharing.
export RING_STOPS_SHARING=1
export HASTY=1

expect_status 0 hlsshare ./blocked
expect_equal 12 "$(grep -c ' right$' out)"

launch() {
    echo "$SECONDS s: $*" >>progress
    if [[ ${HAS_PROCESSES-} ]]; then
        openmpi_run --bind-to none -n 2 tampered/bin/hlsshare "$@"
    else
        tampered/bin/hlsshare hlsrun -n 2 "$@"
    fi
}

check_guarded_races
check_unguarded_races
# The probe alone keeps a pinned page from being merged.
WITHOUT=devices expect_races right pinned

HAS_PROCESSES=1
expect_races right receive peer window fork
check_unguarded_processes
