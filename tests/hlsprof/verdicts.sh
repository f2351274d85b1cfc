#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Constructed samples, which a stand-in for perf prints, give each verdict and feed `advise`.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

echo 'char table[1 << 20] = {1}; int main(void) {}' >app.c
gcc app.c -o app
base=$((0x7f0000000000))
table=$((base + 0x$(nm app | sed -n 's/ D table$//p')))

# The fields of linux/perf_event.h, as Intel's and AMD's drivers fill them.
load=2 store=4 hit=$((2 << 5)) tlb_hit=$((0x1a << 26)) tlb_miss=$((0x14 << 26)) locked=$((2 << 24))
local=$((load | hit | 0x80 << 5 | tlb_hit))
remote=$((load | hit | 0xd << 33 | 1 << 37 | tlb_hit))
old_remote=$((load | hit | 0x100 << 5 | tlb_hit))
pmem=$((load | hit | 0xe << 33 | tlb_hit))
remote_cxl=$((load | 0x9 << 33 | 1 << 37 | tlb_hit))
cached=$((load | hit | 0x40 << 5 | 3 << 33 | tlb_hit))

# samples COUNT FUNCTION PROCESSOR SOURCE LATENCY [ADDRESS]
samples() {
    for _ in $(seq "$1"); do
        printf '  71 [%03d] %10d %16x %16x %s %15d %16x %s\n' "$3" 1000 "${6:-$table}" "$4" \
            '|OP LOAD|LVL Remote RAM (1 hop) hit|SNP N/A|TLB L1 or L2 hit|LCK No|BLK  N/A' \
            "$5" 4096 "$2"
    done
}

{
    printf '  71 [000] PERF_RECORD_MMAP2 71/71: [0x%x(0x1000) @ 0 fe:00 1 1]: r--p %s\n' $base "$PWD/app"
    echo '  71 [000] PERF_RECORD_MMAP2 71/71: [0x100000(0x200000) @ 0x100000 00:00 0 0]: rw-p //anon'
    samples 20 calm 0 $local 210
    samples 20 calm 2 $remote 330
    samples 30 'crowded(int, char*)' 1 $local 400
    samples 30 'crowded(int, char*)' 3 $local 600
    samples 20 lopsided 0 $local 300 $((0x180000))
    samples 20 lopsided 2 $old_remote 600 $((0x180000))
    samples 24 few 0 $local 900
    samples 9 few 0 $((local & ~tlb_hit | tlb_miss)) 900
    samples 9 few 0 $((local | locked)) 900
    samples 9 few 0 $((local & ~load | store)) 900
    samples 9 few 0 $cached 900
    samples 30 slow 0 $pmem 900 # They are misses, but no sign of contention.
    samples 30 slow 0 $remote_cxl 900
    samples 25 enough 0 $local 251
} >lines
mkdir bin
cat >bin/perf <<'SH'
#!/bin/sh
case $* in
*--header-only*) printf '# %s\n' 'event : name = mem-loads, sample_type = IP|CPU|DATA_SRC' \
    'node0 cpu list : 0-1' 'node1 cpu list : 2-3' ;;
*) cat lines ;;
esac
SH
chmod +x bin/perf
PATH=$PWD/bin:$PATH

record --import perf.data --idle-latency 200,300
expect_equal "crowded(int, char*) 60 250 0 bandwidth
lopsided 40 175 1 placement
enough 25 125 0 bandwidth
calm 40 107 1 none" "$(hlsprof report run.db --json |
    jq -r '.contention[] | "\(.function) \(.samples) \(.relative * 100 | floor) \(.imbalance + 0) \(.verdict)"')"
expect_match '^ +table @ high_bw$' text
expect_match 'lopsided: anonymous mapping of 2048 KiB$' text
expect_match 'Interleave it' text

sqlite3 run.db "UPDATE objects SET kind = 'global', name = 'grid', shared = 1 WHERE kind = 'other'"
expect_match '^ +#pragma hls numa\(grid\)$' <(hlsprof report run.db)

printf '%s\n' high_bw,1,1,2M default,4,4,1G >memories.csv
expect_status 0 hlsprof advise run.db --memory memories.csv -o app.place
expect_match 'table, 227000 misses' out
expect_equal 'table @ high_bw' "$(grep @ app.place)"

record --import perf.data
expect_match 'idle latency of local memory is estimated as 210' text
echo '71 [000] nonsense' >>lines
expect_error "cannot make sense of this line from 'perf script': 71" hlsprof record --import perf.data
