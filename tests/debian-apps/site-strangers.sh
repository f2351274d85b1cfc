#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Processes share whatever /dev/shm holds, and go on without a rank that never comes to meet them.
# shellcheck source=../site/helpers.bash
source "$TESTS/site/helpers.bash"
need_hosts

build_count count
# shellcheck disable=SC2016 # The inner shell expands them.
expect_counts '2 2' unshare --map-root-user --mount sh -c \
    'mount -t tmpfs -o size=4k tmpfs /dev/shm && exec "$0" "$@"' \
    mpirun.openmpi --allow-run-as-root --oversubscribe --mca btl self,tcp \
    --mca btl_tcp_if_include lo -n 2 ./count

mpicc.openmpi "$TESTS/site/count.c" -o without-hls
expect_counts '1 2 2' open_mpi -n 2 ./count : -n 1 ./without-hls
expect_match "only 2 of this node's 3 came within 5 s" err
