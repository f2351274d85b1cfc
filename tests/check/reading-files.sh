#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Input into HLS data succeeds, and outside a single it is a write like any other.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

head -c 100000 /dev/zero | tr '\0' x >data
for flags in -O0 '-O2 -D_FORTIFY_SOURCE=2'; do
    # shellcheck disable=SC2086
    build $flags <<'EOF'
#include <sys/stat.h>
#include <sys/uio.h>
static char text[100000], *block;
static struct stat status;
#pragma hls node(text, block, status)
static volatile size_t bytes = sizeof text;
static void run(void) {
    int descriptor = open("data", O_RDONLY);
    FILE *stream = fopen("data", "r");
#pragma hls single(text)
    {
        block = malloc(bytes);
        assert(stat("data", &status) == 0);
        assert(fread(block, 1, bytes, stream) == bytes && block[bytes - 1] == 'x');
    }
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    assert(MPI_File_read(file, text + rank * 50000, 50000, MPI_CHAR, MPI_STATUS_IGNORE) == MPI_SUCCESS);
    MPI_File_close(&file);
    rewind(stream);
    size_t total = read(descriptor, text, bytes); // ranks 0-1 wrote to 'text'
    total += pread(descriptor, block, bytes, 0); // ranks 0-1 wrote to a heap block of 'block'
    total += fread(text, 1, bytes, stream); // ranks 0-1 wrote to 'text'
    lseek(descriptor, 0, SEEK_SET);
    total += readv(descriptor, &(struct iovec){text, bytes}, 1); // ranks 0-1 wrote to 'text'
    assert(total == 4 * bytes);
}
EOF
    expect_status 1 hlsrun -n 2 --check ./program
    expect_no_match 'Assertion' err
    expect_findings
done
