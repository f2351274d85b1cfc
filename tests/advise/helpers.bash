# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

export HLS_CALIBRATION=$PWD/calibration
printf '%s\n' high_bw,1,1,16G default,4,4,256G >memories.csv

# make_run FILE: a recorded run of private globals, from lines NAME PAGES LOADS [STORES] on stdin.
# All misses are streamed.
make_run() {
    rm -f "$1"
    {
        echo 'PRAGMA synchronous = OFF; BEGIN; PRAGMA application_id = 0x484c5350;'
        cat "$SOURCE/tools/hlsprof/schema.sql"
        echo "INSERT INTO run VALUES ('', '', 0, 0, 0, 1, '');"
        echo "INSERT INTO measurements VALUES ('cache', 'simulated', '');"
        awk -v q="'" '{
            print "INSERT INTO objects (id, kind, name, placement, size, blocks, copies, shared)",
                "VALUES (" NR ", " q "global" q ", " q $1 q ", " q $1 q ", " $2 " * 4096, 1, 1, 0);"
            print "INSERT INTO misses VALUES (" NR ", " $3 ", " $4 + 0 ", " $3 + $4 ");"
        }'
        echo 'COMMIT;'
    } | sqlite3 "$1"
}

# calibrate_with_hbm MEGABYTES: prints a topology whose second node has four times the bandwidth of
# the first, and a worse latency.
calibrate_with_hbm() {
    printf '%s\n' 'hls-calibration 1' '0 1000000000 2 1000 500 1000 200 100 1000 1000 90' \
        "1 ${1}000000 1 4000 2000 4000 400 200 3000 2000 120" >"$HLS_CALIBRATION"
    echo "package:1 [numa(memory=1GB)] [numa(memory=${1}MB)] core:2 pu:1"
}

# advise ARGUMENT...: leaves the report in `out`, and the placement file in `app.place`.
advise() {
    expect_status 0 hlsprof advise -o app.place "$@"
}

# expect_placed LINE...: the placement file has these lines, in any order, and no others.
expect_placed() {
    expect_equal "$(printf '%s\n' "$@" | sort)" "$(grep -v '^#' app.place | sort)"
}

# expect_score OBJECT CLUSTER SCORE DEPTH READS WRITES: the object's row in the static report.
expect_score() {
    local -r IFS=' '
    expect_equal "${*:2} $1" "$(sed -En 's/ +/ /g; s/^ //p' out | grep -E "^[^ ]+( [0-9][^ ]*){4} $1\$")"
}

# expect_all_lines_match PROGRAM: hlsrun finds the object of every line of the placement file.
expect_all_lines_match() {
    expect_status 0 hlsrun --placement app.place -n 2 "$@"
    expect_no_match 'matched nothing' err
}
