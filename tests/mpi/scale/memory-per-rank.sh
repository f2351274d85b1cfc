#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A rank allocates no more in a large job than in a small one.
# shellcheck source=../../lib.sh
source "$TESTS/lib.sh"

gcc -shared -fPIC -O1 "$TESTS/mpi/scale/counting-allocator.c" -o counter.so
mpicc.openmpi -O1 -D_GNU_SOURCE -I"$SOURCE" "$TESTS/mpi/scale/appetite.c" -o appetite -ldl
readonly -a counted=(-x "LD_PRELOAD=$PWD/counter.so" ./appetite)

# Messages that come early take room, so runs differ a little. One byte per member would show.
expect_no_growth() {
    expect_equal 8 "$(grep -c . large)"
    expect_match '^groups [1-9]' large
    paste small large | awk '$4 > $2 + 700 { print; grew = 1 } END { exit grew }' ||
        fail "a rank allocates more in the larger job"
}

hlsrun -n 48 "${counted[@]}" >small
hlsrun -n 1008 "${counted[@]}" >large
expect_no_growth

need_hosts
on_hosts 12+20+16 "${counted[@]}" >small
on_hosts 300+400+308 "${counted[@]}" >large
expect_no_growth
