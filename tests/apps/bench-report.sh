#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The report's arithmetic, on made-up samples: best and median, the faster peer, the worst size.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >samples.csv <<END
plain,peak-eos,-,8,10240
hls,peak-eos,-,8,2048
pragmas,peak-eos,-,8,1024
plain,peak-rows,-,8,10240
hls,peak-rows,-,8,5120
pragmas,peak-rows,-,8,1024
plain,cost-rewritten,-,64,100
hls,cost-rewritten,-,64,120
hls,ping-pong,untouched,8,10
hls,ping-pong,untouched,8,1
hls,ping-pong,untouched,8,2
openmpi,ping-pong,untouched,8,3
openmpi,ping-pong,untouched,8,9
mpich,ping-pong,untouched,8,4
mpich5,ping-pong,untouched,8,3.5
hardware,cache-line,-,64,1
hls,ping-pong,untouched,64,10
openmpi,ping-pong,untouched,64,9
hls,message-rate,untouched,8,1
hls,message-rate,untouched,8,9
openmpi,message-rate,untouched,8,2
hls,message-rate,untouched,4096,2
openmpi,message-rate,untouched,4096,1
hls,long-solver,-,128,2
mpich,long-solver,-,128,3
hls,scale-start,-,100,2
hls,scale-start,-,1000,7
hls,memory-eos,-,8,2048
openmpi,memory-eos,-,8,10240
END
"$SOURCE/apps/bench/report" . | tr -s ' ' >out
expect_match '^ping-pong untouched 8 1 / 2 3 / 6 3.5 / 3.5 \(5\) 3.00 / 1.75 2.5 MISSED$' out
expect_match '^ping-pong untouched 8 cache-line 64 2.00 1.7 MISSED$' out
expect_match '^message-rate untouched 8 .* 2.00 / 0.40 1.8 met by the best$' out
expect_match '^long-solver 128 .* 1.50 / 1.50 1 met$' out
expect_match '^ping-pong untouched 64 .* 0.90 / 0.90 0.95 MISSED$' out
expect_match '^scale-start .* 3.50 3 MISSED$' out
expect_match '^memory-eos 2 10 8 5.00$' out
expect_match '^peak-eos 8 10 2 5.00 1 0.89 6 MISSED$' out
expect_match '^peak-rows 8 10 5 2.00 1 0.56 0.5 met$' out
expect_match '^cost-rewritten 64 .* 1.200 / 1.200 1.1 MISSED$' out
expect_error "no group 'cahce'; choose from: .*cache" "$SOURCE/apps/bench/run" "$BUILD" . cahce
RANKS=3 expect_error "RANKS is '3'; give an even number" "$SOURCE/apps/bench/run" "$BUILD" . cache

# Samples of distant cores are left out, unless their series has no others.
printf '%s\n' hardware,cache-line,-,64,{0.2,0.05} hardware,ring,-,1024,1 hardware,cache-line,-,64,0.2 \
    hardware,ring,-,1024,2 hls,distance,-,0,0.2 hls,barrier,-,0,3 hls,pending,-,9,4 \
    hls,distance,-,0,0.06 hls,barrier,-,0,5 mpich,distance,-,0,0.3 mpich,barrier,-,0,6 >samples
expect_equal '0.05 1 4 5 6' \
    "$(awk -f "$SOURCE/apps/bench/nearest.awk" samples samples | cut -d, -f5 | xargs)"
