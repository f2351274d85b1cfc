#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The pool is out of reach of the program, of other jobs, and of other users.
# shellcheck source=helpers.bash
source "$TESTS/share/helpers.bash"
need_sharing

build_plain steps
hlsshare ./steps stray

start_steps share pause
# Another job with the same table gets a pool of its own.
mkdir other
first=$program
pool=$(awk '/hlsshare-pool/ { print $5; exit }' "/proc/$first/maps")
cd other
cp ../steps .
start_steps share pause
expect_no_match " $pool .*hlsshare-pool" "/proc/$program/maps"
finish_steps
cd ..

# A child of the rank may join, but not without the password, and not as another user.
cp "$BUILD/lib/hls/libhls-share.so" .
job=$(tr '\0' '\n' <"/proc/$first/environ" | sed -n 's/^HLSSHARE_JOB=//p')
HLSSHARE_JOB=$job LD_PRELOAD=./libhls-share.so ./steps share
HLSSHARE_JOB=${job::16}0000000000000000 LD_PRELOAD=./libhls-share.so ./steps fail
if ((EUID == 0)); then
    chmod a+rx .
    setpriv --reuid=nobody --clear-groups \
        env HLSSHARE_JOB="$job" LD_PRELOAD=./libhls-share.so ./steps fail 2>&1 | tee other/out
    expect_equal 'done' "$(cat other/out)"
fi
program=$first
finish_steps
