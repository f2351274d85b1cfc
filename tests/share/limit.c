// SPDX-License-Identifier: GPL-3.0-or-later
// limit WAY: each of four ranks fills a table as fast as it can, and keeps it until all have one.
// The tables are `equal`, or are so after having been `zeroed`, or each rank has its `own`.
#include "tables.h"

#include <sys/stat.h>

enum {
    RANKS = 4,
    SIZE = 24 * MEBIBYTE
};

// In a file, since an MPI library is slow to start in the guest. Returns the place in the line.
static off_t meet(const char *name) {
    struct stat status = {0};
    int marks = open(name, O_WRONLY | O_CREAT | O_APPEND, 0600);
    assert(write(marks, "", 1) == 1);
    while (fstat(marks, &status) == 0 && status.st_size < RANKS)
        usleep(20000);
    return lseek(marks, 0, SEEK_CUR);
}

int main(int argc, char **argv) {
    assert(argc == 2);
    off_t rank = meet("started");
    uint64_t seed = strcmp(argv[1], "own") == 0 ? rank : 1;
    char *table = malloc(SIZE);
    if (strcmp(argv[1], "zeroed") == 0)
        explicit_bzero(table, SIZE);
    fill(table, SIZE, seed);
    meet("filled");
    assert(holds(table, SIZE, seed));
    puts("done");
}
