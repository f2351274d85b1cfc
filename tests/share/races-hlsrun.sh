#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The races of races-open-mpi.sh, between ranks that are threads.
# shellcheck source=helpers.bash
source "$TESTS/share/helpers.bash"
need_sharing
need_io_uring

launch() {
    tampered/bin/hlsshare hlsrun -n 2 "$@"
}

build_tampered
build_races mpicc.openmpi
check_guarded_races
check_unguarded_races
