#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Without a memory file, streams go by bandwidth and other misses by latency.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

printf '%s\n' 'stream 1000 5000' 'chain 1000 9000' | make_run run.db
advise run.db --topology 'package:1 [numa(memory=1GB)] core:2 pu:1'
expect_match 'one kind of memory' out
expect_no_match @ app.place

machine=$(calibrate_with_hbm 6) # Room for one object.
advise run.db --topology "$machine"
expect_match 'measured bandwidth and measured latency' out
expect_placed 'chain @ high_bw'

sqlite3 run.db 'UPDATE misses SET streamed = 0 WHERE object = 2'
advise run.db --topology "$machine"
expect_placed 'stream @ high_bw'

# Static advice takes its weights from the faster node, and counts a rank for each core.
echo 'char data[2 << 20]; int main(void) { for (int i = 0; i < 9; i++) data[i] = 1; }' >main.c
hlscc --analyze main.c -o app
advise --static app --topology "$machine"
expect_match 'write 0.5, sequential 20, strided 2, random 1, same expression 1.5' out
expect_score data 1 200 1 0/0/0 1/0/0
expect_match '^high_bw: 4.0 MiB' out
