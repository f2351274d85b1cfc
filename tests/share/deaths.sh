#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Whichever process is killed, the others go on or end, and leave nothing behind.
# shellcheck source=helpers.bash
source "$TESTS/share/helpers.bash"
need_sharing

build_plain steps
for victim in helper keeper; do
    start_steps share pause fail
    kill -KILL "${!victim}"
    await has_state Z "${!victim}"
    finish_steps
    await has_state Z "$helper"
    await has_state Z "$keeper"
done

start_steps share pause
expect_no_match ' /(dev/shm|tmp)/.*hlsshare' "/proc/$program/maps"
kill -KILL "$program"
await has_state Z "$helper"
await has_state Z "$keeper"
rm paused

# The helper dies while it has the program stopped.
build_tampered
FATAL=1 expect_status 0 tampered/bin/hlsshare ./steps fail fail
