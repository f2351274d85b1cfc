#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Nothing that races with a merge or follows it sees a wrong byte, and each does without its guard.
# shellcheck source=helpers.bash
source "$TESTS/share/helpers.bash"
need_sharing
need_io_uring

export OMPI_MCA_osc=^ucx # With Debian 11's own settings, MPI_Win_create fails.
# shellcheck disable=SC2317 # The helpers call it.
launch() {
    openmpi_run -n 2 tampered/bin/hlsshare "$@"
}

build_tampered
build_races mpicc.openmpi
check_guarded_races
check_unguarded_races
check_unguarded_processes

# The kernel accounts for pinned pages differently for root.
((EUID == 0)) || exit 0
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
cp -a tampered races "$home"
chown -R nobody "$home"
launch() {
    (cd "$home" && HOME=$home setpriv --reuid=nobody --clear-groups \
        mpirun.openmpi --oversubscribe -n 2 tampered/bin/hlsshare "$@")
}
expect_races right pinned thread peer
WITHOUT=probe expect_races wrong pinned
