#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A memory file reads the same however it was saved, and a bad one is refused by its line.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

printf '%s\n' 'hot 256 9000' 'cold 256 10' | make_run run.db

# expect_same TEXT: it means 1.5 MiB of high_bw and 1 GiB of default.
expect_same() {
    printf %b "$1" >memories.csv
    advise run.db --memory memories.csv
    expect_placed 'hot @ high_bw'
    expect_match '^  9040 with this placement' out
    expect_match ' of 1.5 MiB ' out
    expect_match ' of 1.0 GiB ' out
}
expect_same 'high_bw,1,1,1536K\ndefault,4,4,1G'
expect_same '\xef\xbb\xbfname,load_latency,store_latency,size\r\nhigh_bw,1,1,1.5M\r\n\r\ndefault,4,4,1G\r\n'
expect_same '# Comment\n\n  HIGH_BW , 1.0 , 1 ns, 1.5 MiB \n,,,\n Default, 4, 4, 1gb # Comment\n'
expect_same '"Name";"Load";"Store";"Size"\r"hbm";1;1;"1572864"\r"DDR5";4;4;1024 MB\r'
expect_same 'high_bw\t1\t1\t1536kB\ndefault\t4\t4\t1Gi\n'
expect_same 'high_bw;1,0;1;1,5M\ndefault;4;4,0;1G\n'
expect_same 'fast,1,1,1536K,memkind/hbwmalloc;\nslow,4,4,1G,posix;\n'
expect_same 'Memories of one node\nhigh_bw,1,1,1.5M,,2 stacks\ndefault,4,4,1G\n'
expect_same 'Node A, 2024\n\nsize,store,name,load\n1.5M,7,high_bw,1\n1G,9,default,4\n'
expect_same 'No,Tier,Read bandwidth,Read latency (ns),Note,Write latency (ns),Page size,Size (MiB),Kind
1,fast,800,1,"4 stacks; #2, spare",1,4,1.5,high_bw\n2,slow,200,4,,4,4,1024,default\n'
expect_same 'name,load,store,size,comment\nhbm,1,1,1.5M,small; fast\nddr,4,4,1G,large\n'
expect_same 'name,rd,wr,size_mb\nfast,1,1,1.5,high_bw\nslow,4,4,1G,default\n'

# expect_refused REGEX LINE
expect_refused() {
    printf 'default,4,4,1G\n%b\n' "$2" >bad.csv
    expect_error "$1" hlsprof advise run.db --memory bad.csv -o app.place
    expect_placed 'hot @ high_bw'
}
expect_refused 'bad.csv:2: write name,' 'high_bw,1,1'
expect_refused "bad.csv:2: the latency '-1'" 'high_bw,-1,1,1G'
expect_refused "bad.csv:2: the latency 'nan'" 'high_bw,1,nan,1G'
expect_refused "bad.csv:2: the latency '1,200'" 'high_bw;1,200;1;1G'
expect_refused "bad.csv:2: a point may mark thousands" 'high_bw;1.200;1,5;1G'
expect_refused "bad.csv:2: the size '16X'" 'high_bw,1,1,16X'
expect_refused "bad.csv:2: the size '1e30'" 'high_bw,1,1,1e30'
expect_refused 'bad.csv:2: 16 bytes .* add a unit' 'high_bw,1,1,16'
expect_refused "bad.csv:2: 'fast' is no kind" 'fast,1,1,1G'
expect_refused "bad.csv:2: 'DEFAULT' is there twice" 'DEFAULT,1,1,1G'
expect_refused 'bad.csv needs two memories' ''
expect_refused 'bad.csv is not a memory file' 'h\0i\0'
expect_refused 'bad.csv:65: .* 64 memories' "$(printf 'hbm%d,1,1,1G\n' {1..64})"
for case in "1: no column is called 'store_latency'|name,size,load,latency" \
    "1: both 'load min' and 'load max'|name,load min,load max,store,size" \
    "2: the unit of 'size in pages'|name,load,store,size in pages" "1: write name,|high_bw,1,1"; do
    printf '%s\n' "${case#*|}" hbm,1,1,9999 ddr,4,4,99999 >bad.csv
    expect_error "bad.csv:${case%|*}" hlsprof advise run.db --memory bad.csv
done
expect_error 'cannot read the memory file absent.csv' hlsprof advise run.db --memory absent.csv
