#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A stream that a single opens serves later singles, and stops the job in another rank's nowait.
# shellcheck source=../check/helpers.bash
source "$TESTS/check/helpers.bash"

build -O1 <<'EOF'
static FILE *file;
static int count;
#pragma hls node(file, count)
static void run(void) {
#pragma hls single(file)
    file = fopen("log", "w");
#pragma hls single(file)
    fputs("first\n", file);
    if (rank == 0) MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma hls single(file, count) nowait
    {
        count++;
        CASE(buffered) fputs("second\n", file);
        CASE(flushed) fputs("second\n", file), fflush(file);
    }
    CASE(outside) if (rank == 1) fputs("second\n", file); // outside
    if (rank == 1) MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
#pragma hls single(file)
    fclose(file), file = NULL;
}
EOF
CASE=none expect_status 0 hlsrun -n 2 ./program
expect_equal first "$(cat log)"
for case in buffered flushed; do
    CASE=$case expect_error "rank 1 used a shared stream in the 'single nowait' at program.c" \
        hlsrun -n 2 ./program
done
CASE=outside expect_error "rank 1 .* outside 'single' at program.c:$(line_of outside).*; move the" \
    hlsrun -n 2 ./program
