// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/program/rows.h"

#include "runtime/share/program/mappings.h"
#include "runtime/share/program/regions.h"

#include <pthread.h>
#include <sys/param.h>

enum {
    SLAB_PAGES = SLAB_SIZE / PAGE,
    ROOM = SLAB_SIZE - PAGE,
    BITS_SIZE = (1L << HLS_ADDRESS_BITS) / SLAB_SIZE / 8,
    MOST_SLABS = 8192, // Each takes two of the kernel's mappings.
    SERIES_BITS = 5,
    SERIES_PER_THREAD = 1 << SERIES_BITS,
    MALLOC_ALIGNMENT = 16,
    LARGEST_ALIGNMENT = 64,
};

// In its last page. The counts include the rows that are yet to be handed out.
struct slab {
    size_t stride;
    _Atomic int live_rows;
    _Atomic bool has_freed_rows;
    _Atomic uint8_t rows_in_page[SLAB_PAGES];
};

struct series {
    const void *caller;
    uint32_t stride;
    uint32_t used; // Of the slab.
    char *slab;
    size_t bytes, threshold;
};

_Atomic(_Atomic uint8_t *) slab_bits;

static _Atomic int slab_count;
static pthread_key_t thread_end;
static THREAD_LOCAL struct series all_series[SERIES_PER_THREAD];
// For each, a bit for 64 of the series that take turns there: those seen to be temporaries.
static THREAD_LOCAL uint64_t temporaries[SERIES_PER_THREAD];

static struct slab *slab_of(const void *row) {
    return (struct slab *)(((uintptr_t)row & -SLAB_SIZE) + ROOM);
}

static void unmap_slab(uintptr_t start) {
    slab_bits[start / SLAB_SIZE / 8] &= ~(1 << start / SLAB_SIZE % 8);
    munmap((void *)start, SLAB_SIZE);
    slab_count--;
}

// The counts of live rows keep the slab mapped until this is done.
static void release_rows(char *first, int count) {
    struct slab *slab = slab_of(first);
    uintptr_t start = (uintptr_t)first & -SLAB_SIZE;
    size_t lowest = SLAB_PAGES, highest = 0;
    for (size_t offset = (uintptr_t)first - start, row = 0; row < (size_t)count; row++) {
        size_t page = offset / PAGE;
        for (offset += slab->stride; page * PAGE < offset; page++) {
            if (--slab->rows_in_page[page] == 0) {
                lowest = MIN(lowest, page);
                highest = page + 1;
            }
        }
    }
    // Not as a change: nobody reads these pages again, so merged ones need not become zeros.
    if (lowest < highest)
        pass_on((struct call){SYS_madvise,
                              .arguments = {(long)(start + lowest * PAGE),
                                            (long)((highest - lowest) * PAGE), MADV_DONTNEED}});
    if (atomic_fetch_sub(&slab->live_rows, count) == count)
        unmap_slab(start);
}

static void close_slab(struct series *series) {
    char *slab = series->slab;
    series->slab = NULL;
    if (slab)
        release_rows(slab + series->used, (int)((ROOM - series->used) / series->stride));
}

static void close_all_slabs(void *unused) {
    (void)unused;
    for (int i = 0; i < SERIES_PER_THREAD; i++)
        close_slab(&all_series[i]);
}

static void prepare(void) {
    if (pthread_key_create(&thread_end, close_all_slabs) == 0)
        slab_bits = map_zeros(BITS_SIZE);
}

static char *map_slab(size_t stride) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    if (!slab_bits || slab_count >= MOST_SLABS)
        return NULL;
    long wide = kernel(SYS_mmap, NULL, 2 * SLAB_SIZE, READ_WRITE, PRIVATE_ZEROS, -1);
    if (wide < 0)
        return NULL;
    uintptr_t start = round_up(wide, SLAB_SIZE);
    kernel(SYS_munmap, wide, start - wide);
    kernel(SYS_munmap, start + SLAB_SIZE, wide + SLAB_SIZE - start);
    struct slab *slab = slab_of((void *)start);
    slab->stride = stride;
    slab->live_rows = (int)(ROOM / stride);
    for (size_t offset = 0; offset + stride <= ROOM; offset += stride)
        for (size_t page = offset / PAGE; page * PAGE < offset + stride; page++)
            slab->rows_in_page[page]++;
    slab_bits[start / SLAB_SIZE / 8] |= 1 << start / SLAB_SIZE % 8;
    slab_count++;
    begin_change();
    add_region(ROWS, start, round_up(slab->live_rows * stride, PAGE), NULL);
    end_change();
    pthread_setspecific(thread_end, all_series);
    return (char *)start;
}

// Nothing here depends on time, so ranks that build the same table start its slabs at the same row.
static void *take_row(struct series *series, uint64_t bit) {
    if (series->slab && slab_of(series->slab)->has_freed_rows) {
        close_slab(series);
        if (series->bytes < FIRST_THRESHOLD + SMALLEST_REGION)
            temporaries[series - all_series] |= bit;
        series->threshold = 16 * series->bytes;
        return NULL;
    }
    if (!series->slab) {
        series->used = 0;
        series->slab = map_slab(series->stride);
    }
    if (!series->slab) {
        series->threshold = 2 * series->bytes;
        return NULL;
    }
    char *row = series->slab + series->used;
    series->used += series->stride;
    if (series->used + series->stride > ROOM)
        series->slab = NULL;
    return row;
}

void *allocate_row(struct wish wish, const void *caller) {
    if (wish.alignment > LARGEST_ALIGNMENT)
        return NULL;
    size_t stride = round_up(wish.size, wish.alignment > MALLOC_ALIGNMENT ? LARGEST_ALIGNMENT
                                                                          : MALLOC_ALIGNMENT);
    // Ranks that are threads have the caller at the same offset in a page, and no more.
    uint64_t hash = ((uintptr_t)caller % PAGE + stride * PAGE) * 0x9e3779b97f4a7c15;
    struct series *series = &all_series[hash >> (64 - SERIES_BITS)];
    uint64_t bit = UINT64_C(1) << (hash >> (64 - SERIES_BITS - 6)) % 64;
    if (temporaries[series - all_series] & bit)
        return NULL;
    if (series->caller != caller || series->stride != stride) {
        close_slab(series);
        *series = (struct series){caller, stride, .threshold = FIRST_THRESHOLD};
    }
    series->bytes += stride;
    return series->bytes > series->threshold ? take_row(series, bit) : NULL;
}

size_t row_size(const void *row) {
    return slab_of(row)->stride;
}

void free_row(void *row) {
    slab_of(row)->has_freed_rows = true;
    release_rows(row, 1);
}
