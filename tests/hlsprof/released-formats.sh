#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The files of released versions stay readable, by each command that reads a run.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

printf '%s\n' high_bw,1,1,128K default,4,4,1G >memories.csv
for format in "$TESTS"/hlsprof/format-*.sql; do
    rm -f run.db
    sqlite3 run.db <"$format"
    hlsprof report run.db >text
    expect_match '^heap from app.c:9: saves 96.0 KiB' text
    expect_match '#pragma hls node\(table\)$' text
    expect_match 'between the start and MPI_Barrier #1 at app.c:11$' text
    expect_match 'Equal bytes .*: \[0:65536\]$' text
    expect_match ' 4096 .* half$' text
    expect_equal '["app.c:9","common",3074,3072]' "$(hlsprof report run.db --json |
        jq -c '.objects[1] | [.name, .sharing.verdict, .misses.stores, .misses.streamed]')"
    expect_status 0 hlsprof advise run.db --memory memories.csv -o app.place
    expect_equal 'half[0:65536] @ high_bw' "$(grep @ app.place)"
done

rm run.db
sqlite3 run.db <"$TESTS/hlsprof/all-measurements-0.1.0.sql"
cp run.db before.db
expect_status 0 hlsprof report run.db --html run.html
hlsprof report run.db >text
expect_match '#pragma hls node\(gathered\) concurrent$' text
expect_equal '[4,6,2,["common","converges","parts"]]' "$(hlsprof report run.db --json | jq -c '
    [(.measurements, .counters, .seats | length), ([.objects[].sharing.verdict // empty] | sort)]')"
cmp run.db before.db || fail "reading a run changed it"

# A new version of the format needs a file of the old one here.
echo 'int main(void) { return 0; }' | hlscc -xc - -o app
expect_status 0 hlsprof record -o new.db -- hlsrun -n 1 ./app
expect_equal "$(query 'PRAGMA user_version')" "$(sqlite3 new.db 'PRAGMA user_version')"
