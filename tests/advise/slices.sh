#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The hot part of an object that does not fit is placed alone.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

printf '%s\n' 'table 1024 9100' 'other 16 10' | make_run run.db
sqlite3 run.db 'INSERT INTO slices (object, start, stop, loads, stores) VALUES
    (1, 0, 262144, 100, 0), (1, 1048576, 1310720, 5000, 0), (1, 1310720, 1572864, 4000, 0)'
printf '%s\n' high_bw,1,1,600K default,4,4,1G >small.csv
advise run.db --memory small.csv
expect_placed 'table[1048576:1572864] @ high_bw' 'other @ high_bw'

# A slice is cut from every block of a heap object.
sqlite3 run.db 'UPDATE objects SET size = 2 * size, blocks = 2 WHERE id = 1'
advise run.db --memory small.csv
expect_placed 'table[1048576:1310720] @ high_bw' 'other @ high_bw'

sqlite3 run.db 'DELETE FROM slices; INSERT INTO slices (object, start, stop, loads, stores)
    VALUES (1, 0, 2097152, 9000, 0), (1, 2097152, 4194304, 100, 0)'
advise run.db --memory memories.csv
expect_placed 'table @ high_bw' 'other @ high_bw'
