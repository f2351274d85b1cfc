#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Blocks are watched when a variable that is not concurrent leads to them.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

build -O1 <<'EOF'
static double **rows, *image;
#pragma hls node(rows)
#pragma hls node(image) concurrent
static void run(void) {
    char *own = NULL;
#pragma hls single(image, rows) local(own)
    {
        image = malloc(1 << 20);
        own = malloc(1 << 20);
        rows = malloc(2 * sizeof *rows);
        rows[0] = calloc(1000, sizeof **rows);
        rows[1] = calloc(1 << 20, sizeof **rows);
    }
    image[rank] = 1;
    if (own)
        own[0] = 1;
    free(own);
    IN_TURN rows[rank % 2][rank] = 1; // ranks 0-2 wrote to a heap block of 'rows'
    IN_TURN if (rank == 1) {
        double *resized = realloc(rows[0], 1 << 24);
        rows[0] = resized; // rank 1 wrote to a heap block of 'rows'
    }
    assert(rows[0][2] == 1);
}
EOF
expect_status 1 hlsrun -n 3 --check ./program
expect_findings
expect_no_match 'Assertion' err
line=$(grep -n 'hls single' program.c | cut -d: -f1)
expect_match "; it was allocated in the 'single' at (.*/)?program.c:$line; move" err
