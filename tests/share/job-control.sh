#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A stopped job stays stopped, its shell hears of no other stop, and gdb can have the program.
# shellcheck source=helpers.bash
source "$TESTS/share/helpers.bash"
need_sharing

build_plain steps
start_steps share many pause await
kill -STOP "$program"
await has_state T "$program"
sleep 0.3
# The helper may be looking at it just now.
expect_match '^[Tt]$' <(state_of "$program")
kill -CONT "$program"
finish_steps

# With job control, a shell's `wait` returns when the job stops.
set -m
hlsshare ./steps share share share &
wait $!
set +m

expect_status 0 gdb -q -batch -ex 'set breakpoint pending on' -ex 'break puts' -ex run \
    -ex continue --args hlsshare ./steps fail fail
expect_match 'exited normally' out

start_steps share pause share
expect_status 0 gdb -q -batch -p "$program" -ex 'print/x *(long *)tables[0]'
expect_match '= 0x9e3779b97f4a7c15$' out
rm paused
wait "$program"
