// SPDX-License-Identifier: GPL-3.0-or-later
// Tables that are equal in all processes, and asking the kernel whether they are shared.
#pragma once

#include <assert.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    MEBIBYTE = 1 << 20,
    LONG_WAIT = 20000, // Milliseconds.
};

static inline uint64_t word_of(uint64_t seed, size_t index) {
    return ((seed << 40) + index + 1) * 0x9e3779b97f4a7c15;
}

static inline void *fill(void *table, size_t size, uint64_t seed) {
    assert(table && table != MAP_FAILED);
    for (size_t i = 0; i < size / sizeof(uint64_t); i++)
        ((uint64_t *)table)[i] = word_of(seed, i);
    return table;
}

static inline bool holds(const void *table, size_t size, uint64_t seed) {
    for (size_t i = 0; i < size / sizeof(uint64_t); i++)
        if (((const volatile uint64_t *)table)[i] != word_of(seed, i))
            return false;
    return true;
}

static inline bool is_zero(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (((const volatile char *)bytes)[i])
            return false;
    return true;
}

static inline void *map_pages(size_t size) {
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

// Of the pages in these bytes, the percentage that belong to a file.
static inline size_t percent_shared(const void *table, size_t size) {
    int pagemap = open("/proc/self/pagemap", O_RDONLY);
    size_t shared = 0, pages = size / PAGE;
    uint64_t entries[256];
    for (size_t first = 0; first < pages; first += 256) {
        size_t count = pages - first < 256 ? pages - first : 256;
        off_t offset = (off_t)(((uintptr_t)table / PAGE + first) * sizeof *entries);
        assert(pread(pagemap, entries, count * sizeof *entries, offset) > 0);
        for (size_t i = 0; i < count; i++)
            shared += entries[i] >> 61 & 1;
    }
    close(pagemap);
    return 100 * shared / pages;
}

// A chunk that is merged while its writer waits for a core keeps its last pages private.
static inline bool becomes_shared(const void *table, size_t size, int milliseconds) {
    for (; percent_shared(table, size) < 98; milliseconds -= 5) {
        if (milliseconds <= 0)
            return false;
        usleep(5000);
    }
    return true;
}
