#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Files as people save them, lines that match nothing, and mistakes in files and options.
# shellcheck source=helpers.bash
source "$TESTS/placement/helpers.bash"

build_main app <<'C'
    static _Alignas(4096) char table[16384];
    memset(table, 1, sizeof table);
#line 50
    memset(malloc(1024), 1, 1024);
C
run() {
    hlsrun -n 1 --placement app.place "$@" ./app
}

printf '\xef\xbb\xbf# hls placement 1\r\n\r\n  table[0:4K]\t@  HIGH_BW # hot\r\n \r\n%s' \
    'app.c:50@memkind/pmem  Interleave' >app.place
expect_status 0 run --report
expect_no_match 'matched nothing' err
expect_match 'app.c:50 +large_cap +interleave' err
expect_placed <<'TABLE'
table[0:4K]|4.0 KiB
table|12.0 KiB
app.c:50|1.0 KiB
TABLE

printf '%s\n' 'tabel @ high_bw' 'table[1M:2M] @ high_bw' 'app.c:51 @ posix' 'tabel @ low_lat' >app.place
expect_status 0 run
expect_match "^hlsrun: app.place:1: 'tabel' matched nothing: .* no such variable" err
expect_match "^hlsrun: app.place:2: .* matched nothing: the range is past" err
expect_match "^hlsrun: app.place:3: .* matched nothing: no block came from there" err
expect_match "^hlsrun: app.place:4: line 1 places 'tabel' already" err

# The variables of HLS's own libraries are not the program's.
nm "$BUILD"/lib/hls/{libhls-rank.so,libmpi.so.40} | awk '$2 ~ /[bd]/ && $3 ~ /^[a-z]+$/ { print $3 }' |
    grep -vx table | sed 's/$/ @ high_bw/' >app.place
expect_status 0 run
expect_equal "$(grep -c @ app.place)" "$(grep -c 'matched nothing' err)"

while IFS='|' read -r line complaint; do
    printf 'table @ default\r\n\r\n%b\r\n' "$line" >app.place
    expect_error "^hlsrun: app.place:3: $complaint" run
done <<'TABLE'
table high_bw|there is no '@'
table @ hbm|'hbm' is not a kind
table @|'' is not a kind
table @ high_bw strict|'strict' is not a policy
@ high_bw|write one variable
table[8:4] @ high_bw|bad byte range
table[-1:4] @ high_bw|bad byte range
table[0:99999999999T] @ high_bw|bad byte range
app.c:x @ high_bw|'app.c:x' is not a frame
app.c:1 > @ high_bw|'' is not a frame
t\0a\0|this is not a text file
# hls placement 2|this is version 2
TABLE
: >app.place
expect_status 0 run
expect_match '^hlsrun: app.place lists no object' err
rm app.place
expect_error 'cannot read the placement file app.place: No such file' run

expect_error "'hbm' is not a kind" hlsrun --auto-place hbm:1M ./app
for sizes in '' : :1X :2M:1M :1:2:3 :-1; do
    expect_status 2 hlsrun --auto-place "high_bw$sizes" ./app
    expect_match 'write KIND:MIN' err
done
