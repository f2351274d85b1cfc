#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Processes share whatever /dev/shm holds, go on without a rank that never comes to meet them, and
# stop a child that has no memory.
# shellcheck source=../site/helpers.bash
source "$TESTS/site/helpers.bash"
need_hosts

build_count count
# shellcheck disable=SC2016 # The inner shell expands them.
expect_counts '2 2' unshare --map-root-user --mount sh -c \
    'mount -t tmpfs -o size=4k tmpfs /dev/shm && exec "$0" "$@"' \
    mpirun.openmpi --allow-run-as-root --oversubscribe --mca btl self,tcp \
    --mca btl_tcp_if_include lo -n 2 ./count

# A child whose copy of the data would not fit says so, and the job goes on.
cat >forks.c <<'END'
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
char table[6 << 20];
#pragma hls node(table)
int main(void) {
#pragma hls single(table)
    memset(table, 1, sizeof table);
    if (fork() == 0)
        pause();
    int status;
    return wait(&status) < 0 || WEXITSTATUS(status) != 1;
}
END
hlscc --mpi=mpicc.mpich forks.c -o forks
echo 'MemAvailable: 1000 kB' >meminfo
expect_status 0 unshare --map-root-user --mount sh -c \
    'mount --bind meminfo /proc/meminfo && exec mpirun.mpich -n 2 ./forks'
expect_match 'a child that rank . has forked needs a copy of .*; have it call exec' err

mpicc.openmpi "$TESTS/site/count.c" -o without-hls
expect_counts '1 2 2' open_mpi -n 2 ./count : -n 1 ./without-hls
expect_match "only 2 of this node's 3 came within 5 s" err
