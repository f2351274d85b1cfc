#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# For the guest: a job whose private tables exceed its control group's limit completes if they can
# be shared. Nothing in the program waits for that.

build_limit() {
    gcc -O2 -D_GNU_SOURCE "$TESTS/share/limit.c" -o limit
}

# limited GROUP COMMAND...: in a group below the one with the limit, as Slurm has it.
limited() (
    local -r program=$PWD/limit
    cd "$(mktemp -d /dev/shm/limit.XXXXXX)" || exit
    ln -s "$program" .
    echo "$BASHPID" >"$1/task/cgroup.procs"
    "${@:2}"
)

# With what mpirun would tell them.
four_processes() {
    for _ in 1 2 3 4; do
        OMPI_COMM_WORLD_LOCAL_SIZE=4 PMIX_NAMESPACE=$PWD timeout 300 hlsshare --scope node "$@" &
    done
    wait
}

# check_limit GROUP FILE: FILE sets the limit in that version of control groups.
check_limit() {
    mkdir -p "$1/task"
    echo 88M >"$1/$2"
    expect_status 137 limited "$1" hlsrun -n 4 ./limit equal
    expect_status 0 limited "$1" four_processes ./limit equal
    expect_equal 4 "$(grep -c 'done' out)"
    # Zeros are given back in time only by a helper that knows the limit.
    expect_status 0 limited "$1" hlsrun --auto-share=node -n 4 ./limit zeroed
    expect_equal 4 "$(grep -c 'done' out)"
    expect_status 137 limited "$1" hlsrun --auto-share=node -n 4 ./limit own
}
