#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Mistakes are named, and cost no file.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

echo 'hot 256 9000' | make_run run.db
expect_status 2 hlsprof advise
expect_status 2 hlsprof advise run.db run.db
expect_error '-n is for --static' hlsprof advise -n 2 run.db
expect_error "-n must be a number" hlsprof advise --static -n two run.db
expect_error 'advise has no option --fast' hlsprof advise --fast run.db
expect_error 'memories.csv is not a recorded run' hlsprof advise memories.csv
expect_error 'run.db is not a program' hlsprof advise --static run.db
expect_error "hlsprof holds no analysis.*--analyze" hlsprof advise --static "$BUILD/bin/hlsprof"
printf '#define N 1\n' >app.h
printf '#include <mpi.h>\n// hot @ high_bw\nint main() {}\n' >app.c
cp /bin/true app
for file in run.db memories.csv app.h app.c app; do
    cp $file before
    expect_error "$file is not a placement file" hlsprof advise run.db --memory memories.csv -o $file
    cmp before $file
done
for old in '' '# hls placement 1\n' '\xef\xbb\xbf# Mine\r\n\r\napp.c:7 @ large_cap bind # Cold\r\n'; do
    printf %b "$old" >app.place
    advise run.db --memory memories.csv
    expect_placed 'hot @ high_bw'
done
expect_error 'cannot write absent/app.place' hlsprof advise run.db -o absent/app.place

# A name cannot add a line to the file.
sqlite3 run.db "UPDATE objects SET placement = 'a' || char(10) || 'b'; UPDATE run SET partial = 1"
advise run.db --memory memories.csv
expect_no_match @ app.place
expect_match 'run.db is partial' err

sqlite3 run.db 'DELETE FROM misses'
expect_error 'run.db counted no miss' hlsprof advise run.db
sqlite3 run.db 'DELETE FROM measurements'
expect_error 'run.db holds no cache misses.*record --cache' hlsprof advise run.db
sqlite3 run.db 'PRAGMA user_version = 99'
expect_error 'run.db has version 99' hlsprof advise run.db
