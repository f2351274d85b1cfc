#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Blocks on other kinds of memory are still private ones, those of a 'single' are shared already, and
# the names in the file are those that a placement file takes.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >app.c <<'END'
#include <hls.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#define MIB (1 << 20)
char *asked, *placed, *shared, global[MIB];
#pragma hls node(shared)

int main(void) {
    MPI_Init(NULL, NULL);
    asked = memset(hls_malloc(HLS_KIND_HIGH_BW, 2 * MIB), 1, 2 * MIB);
    placed = memset(malloc(3 * MIB), 1, 3 * MIB); // placed
    memset(global, 1, MIB);
#pragma hls single(shared)
    shared = memset(malloc(4 * MIB), 1, 4 * MIB);
    return MPI_Finalize();
}
END
hlscc -g app.c -o app

expect_objects() {
    expect_equal '1:0:2:1 2:0:2:2 3:0:2:3 4:1:1:' "$(query '
        SELECT size >> 20, shared, copies, saved >> 20 FROM objects LEFT JOIN sharing ON object = id
        WHERE size >= 1 << 20 ORDER BY size')"
}

record -- hlsrun -n 2 ./app
expect_objects
sqlite3 run.db "SELECT placement || ' @ low_lat' FROM objects WHERE size >> 20 IN (1, 3)" >app.place
record -- hlsrun -n 2 --placement app.place --report ./app
expect_objects
expect_match "app.c:$(line_of placed app.c) +low_lat .* 6.0 MiB on node" err
expect_match 'global +low_lat .* 2.0 MiB on node' err
