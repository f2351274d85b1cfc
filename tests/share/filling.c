// SPDX-License-Identifier: GPL-3.0-or-later
// filling WAY...: fills a second copy of a table in each of these ways. Half of it must be shared
// by the time that it is full, and the calls must do what they always do.
#include "tables.h"

#include <errno.h>
#include <sys/uio.h>

enum {
    SIZE = 24 * MEBIBYTE + 24,
    SPARE = 5 * MEBIBYTE,
    BLOCK = MEBIBYTE / 2,
    BLOCKS = SIZE / BLOCK,
    HEADER = 7,
};

static char *original;
static int file;

static void by_read(char *table) {
    const size_t first = 9 * MEBIBYTE + 1;
    assert(lseek(file, HEADER, SEEK_SET) == HEADER && read(file, table, first) == first);
    assert(read(file, table + first, SIZE) == SIZE - first && read(file, table + SIZE, SPARE) == 0);
    assert(lseek(file, 0, SEEK_CUR) == HEADER + SIZE);
    assert(lseek(file, 0, SEEK_SET) == 0 && read(file, (void *)PAGE, SIZE) < 0 && errno == EFAULT);
    assert(lseek(file, 0, SEEK_CUR) == 0);
}

static void by_pread(char *table) {
    assert(pread(file, table, SIZE + SPARE, HEADER) == SIZE);
}

static void by_fread(char *table) {
    const size_t item = 1000;
    FILE *stream = fopen("table", "r");
    assert(stream && fread(table, HEADER, 1, stream) == 1);
    assert(fread(table, item, (SIZE + SPARE) / item, stream) == SIZE / item && feof(stream));
    fclose(stream);
}

static void by_peer(char *table) {
    assert(process_vm_readv(getpid(), &(struct iovec){table, SIZE}, 1,
                            &(struct iovec){original, SIZE}, 1, 0) == SIZE);
}

// The file ends in the middle of a block.
static void check_direct(void) {
    int direct = open("table", O_RDONLY | O_DIRECT);
    assert(read(direct, map_pages(SIZE + SPARE), (SIZE + SPARE) & -PAGE) == HEADER + SIZE);
    close(direct);
}

static void check_call(void fill_by(char *table)) {
    char *table = map_pages(SIZE + SPARE);
    fill_by(table);
    assert(percent_shared(table, SIZE) >= 50 && holds(table, SIZE, 1));
    assert(is_zero(table + SIZE, PAGE));
}

static void check_blocks(void) {
    static char *blocks[BLOCKS];
    size_t percent = 0;
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = memcpy(malloc(BLOCK), original + i * BLOCK, BLOCK);
    for (size_t i = 0; i < BLOCKS; i++)
        percent += percent_shared(blocks[i], BLOCK);
    assert(percent / BLOCKS >= 50);
}

int main(int argc, char **argv) {
    original = fill(map_pages(SIZE), SIZE, 1);
    file = open("table", O_RDWR | O_CREAT, 0600);
    assert(pwrite(file, original, SIZE, HEADER) == SIZE);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "blocks") == 0)
            check_blocks();
        else if (strcmp(argv[i], "direct") == 0)
            check_direct();
        else
            check_call(strcmp(argv[i], "read") == 0    ? by_read
                       : strcmp(argv[i], "pread") == 0 ? by_pread
                       : strcmp(argv[i], "fread") == 0 ? by_fread
                                                       : by_peer);
    }
}
