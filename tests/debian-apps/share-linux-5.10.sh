#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# timeout: 1500
# In the guest, on Debian 11's kernel: the races of tests/share under each launcher, or under those
# that LAUNCHERS names.
# shellcheck source=../share/helpers.bash
source "$TESTS/share/helpers.bash"

if [[ ${1-} != --inside ]]; then
    build_tampered
    build_plain blocked
    for launcher in mpich openmpi; do
        build_races "mpicc.$launcher"
        mv races "races-$launcher"
    done
    cp races-openmpi races-hlsrun
    NUMA_GUEST_RELEASE=bullseye NUMA_GUEST_TIMEOUT=1400 exec "$TESTS/numa/numa-guest" \
        bash "$TESTS/debian-apps/share-linux-5.10.sh" --inside
fi

expect_match '^5\.10\.' <(uname -r)
# Its workers for io_uring cannot be told from outside, so an open ring stops all sharing.
export RING_STOPS_SHARING=1
# Both ranks of each race are on the first socket, and so share.
taskset -pc 0-3 $$ >/dev/null

launch() {
    echo "$SECONDS s: $launcher $*" >>progress
    case $launcher in
    hlsrun) tampered/bin/hlsshare hlsrun -n 2 "$@" ;;
    openmpi) openmpi_run --bind-to none -n 2 tampered/bin/hlsshare "$@" ;;
    mpich) mpirun.mpich -n 2 tampered/bin/hlsshare "$@" ;;
    esac
}

expect_status 0 hlsshare ./blocked
expect_equal 12 "$(grep -c ' right$' out)"

for launcher in ${LAUNCHERS:-hlsrun openmpi mpich}; do
    cp "races-$launcher" races
    if [[ $launcher == hlsrun ]]; then
        check_guarded_races
        check_unguarded_races
        # The probe alone keeps a pinned page from being merged.
        WITHOUT=devices expect_races right pinned
    else
        expect_races right thread read receive peer window fork madvise mremap pinned
        check_unguarded_processes
    fi
done
