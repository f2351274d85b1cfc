#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# valgrind checks the ranks, or the job says why it cannot.
# shellcheck source=processes.bash
source "$TESTS/launcher/processes.bash"
need_command valgrind

echo 'int main(void) {
    volatile char *volatile block = __builtin_malloc(4); return block[4]; }' >faulty.c
gcc faulty.c -o faulty
expect_status 9 hlsrun -n 1 valgrind -q --error-exitcode=9 ./faulty
expect_match 'Invalid read of size 1' err

expect_error 'valgrind would check hlsrun and not the ranks' valgrind -q hlsrun -n 2 ./faulty
hlscc world.c -o shared
expect_error 'as valgrind runs the program; build it with --mpi=' valgrind -q ./shared
expect_status 0 hlsrun -n 2 valgrind -q ./shared
expect_equal '0/2:0 1/2:0' "$(sort out | xargs)"
expect_match 'keep their own copies of HLS data, as valgrind runs the program' err
