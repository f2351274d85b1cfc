#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The races of tests/share under MPICH, whose UCX puts hooks of its own on madvise and its kin.
# shellcheck source=../share/helpers.bash
source "$TESTS/share/helpers.bash"
need_sharing
need_io_uring

launch() {
    mpirun.mpich -n 2 tampered/bin/hlsshare "$@"
}

build_tampered
build_races mpicc.mpich
check_guarded_races
check_unguarded_races
check_unguarded_processes
