#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Without a memory file, streams go by bandwidth and other misses by latency.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

printf '%s\n' 'stream 1000 5000' 'chain 1000 9000' | make_run run.db
advise run.db --topology 'package:1 [numa(memory=1GB)] core:2 pu:1'
expect_match 'one kind of memory' out
expect_no_match @ app.place

# Node 1 has four times the bandwidth of node 0, a worse latency, and room for one object.
readonly machine='package:1 [numa(memory=1GB)] [numa(memory=6MB)] core:2 pu:1'
cat >"$HLS_CALIBRATION" <<'END'
hls-calibration 1
0 1000000000 2 1000 500 1000 200 100 1000 1000 90
1 6000000 1 4000 2000 4000 400 200 3000 2000 120
END
advise run.db --topology "$machine"
expect_match 'measured bandwidth and measured latency' out
expect_placed 'chain @ high_bw'

sqlite3 run.db 'CREATE TABLE known AS SELECT object, loads, stores, loads * (object = 1) AS streamed
                FROM misses; DROP TABLE misses; ALTER TABLE known RENAME TO misses'
advise run.db --topology "$machine"
expect_placed 'stream @ high_bw'

# Static advice takes its weights from the faster node, and counts a rank for each core.
echo 'char data[2 << 20]; int main(void) { for (int i = 0; i < 9; i++) data[i] = 1; }' >main.c
hlscc --analyze main.c -o app
advise --static app --topology "$machine"
expect_match 'write 0.5, sequential 20, strided 2, random 1, same expression 1.5' out
expect_score data 1 200 1 0/0/0 1/0/0
expect_match '^high_bw: 4.0 MiB' out
