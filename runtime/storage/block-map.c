// SPDX-License-Identifier: LGPL-3.0-or-later
// A program may have many millions of small blocks, so each costs only two bits, for its first and
// its last granule. That is 2% of their memory. Large blocks are few, and are kept in a tree.
//
// All accesses to the bits are relaxed. Whoever is handed a block is ordered after its allocation,
// and a search that meets a block on its way in or out may answer either way.
#include "runtime/storage/block-map.h"

#include "runtime/job/memory.h"
#include "runtime/job/tree.h"
#include "runtime/pages/pages.h"
#include "runtime/registry/shared.h"

#include <pthread.h>
#include <string.h>
#include <sys/param.h>

enum {
    WORD_BITS = 64,
    WORDS_PER_PAGE = HLS_MAP_PAGE / HLS_GRANULE / WORD_BITS,
    LARGEST_SMALL = 8192,
    SMALL_WORDS = LARGEST_SMALL / HLS_GRANULE / WORD_BITS,
};

enum edge {
    FIRST,
    LAST
};

struct page {
    _Atomic uint64_t edges[2][WORDS_PER_PAGE];
    const char *_Atomic site; // That of all the small blocks that begin here, or NULL.
    void *_Atomic note;
};

// Guards the tree, and the growth of the pages.
HLS_DEFINE_COMMON_LOCK(lock);
HLS_COMMON static void *large_blocks;
HLS_COMMON static struct page *pages;
HLS_COMMON static _Atomic size_t mapped_bytes; // Of the shared range, from its start.

static void lock_map(void) {
    pthread_mutex_lock(&lock);
}

static void unlock_map(void) {
    pthread_mutex_unlock(&lock);
}

static size_t offset_of(const void *address) {
    return (uintptr_t)address - hls_shared_range.start;
}

// With room for a search that runs past the last block.
static size_t bytes_of_map(size_t bytes) {
    return howmany(bytes + LARGEST_SMALL + HLS_MAP_PAGE, HLS_MAP_PAGE) * sizeof *pages;
}

bool hls_map_extent(const char *start, size_t size) {
    size_t end = offset_of(start) + size;
    lock_map();
    if (!pages) {
        pages = hls_reserve_common_pages(bytes_of_map(hls_shared_range.size));
        if (pages && !hls_ranks_are_processes()) // Their children get another lock than they have.
            pthread_atfork(lock_map, unlock_map, unlock_map);
    }
    bool has_room = pages && hls_commit_pages(pages, bytes_of_map(end));
    if (has_room && end > mapped_bytes)
        mapped_bytes = end;
    unlock_map();
    return has_room;
}

static _Atomic uint64_t *word_at(enum edge edge, size_t word) {
    return &pages[word / WORDS_PER_PAGE].edges[edge][word % WORDS_PER_PAGE];
}

static uint64_t bits_at(enum edge edge, size_t word) {
    return atomic_load_explicit(word_at(edge, word), memory_order_relaxed);
}

static void flip(enum edge edge, size_t granule) {
    atomic_fetch_xor_explicit(word_at(edge, granule / WORD_BITS), 1ull << granule % WORD_BITS,
                              memory_order_relaxed);
}

// These two return the nearest such edge within a small block's reach, or SIZE_MAX.
static size_t first_at_or_before(size_t granule) {
    size_t word = granule / WORD_BITS;
    size_t lowest = word - MIN(word, SMALL_WORDS);
    uint64_t bits = bits_at(FIRST, word) & ~0ull >> (WORD_BITS - 1 - granule % WORD_BITS);
    while (!bits && word > lowest)
        bits = bits_at(FIRST, --word);
    return bits ? word * WORD_BITS + WORD_BITS - 1 - __builtin_clzll(bits) : SIZE_MAX;
}

static size_t last_at_or_after(size_t granule) {
    size_t word = granule / WORD_BITS;
    size_t highest = word + SMALL_WORDS;
    uint64_t bits = bits_at(LAST, word) & ~0ull << granule % WORD_BITS;
    while (!bits && word < highest)
        bits = bits_at(LAST, ++word);
    return bits ? word * WORD_BITS + __builtin_ctzll(bits) : SIZE_MAX;
}

// Blocks that overlap are equal, so a byte finds the block that holds it.
static int compare_blocks(const void *left, const void *right) {
    const struct hls_mapped_block *a = left;
    const struct hls_mapped_block *b = right;
    return (a->start >= b->start + b->size) - (b->start >= a->start + a->size);
}

static struct hls_mapped_block *large_block_holding(const void *address) {
    return hls_find(&(struct hls_mapped_block){(char *)address, .size = 1}, &large_blocks,
                    compare_blocks);
}

// Each rank has the text of a site at an address of its own.
static void note_site(struct page *page, const char *site) {
    const char *known = atomic_load_explicit(&page->site, memory_order_relaxed);
    if (known == site)
        return;
    bool is_empty = true;
    for (int word = 0; word < WORDS_PER_PAGE; word++)
        is_empty &= !atomic_load_explicit(&page->edges[FIRST][word], memory_order_relaxed);
    bool agrees = is_empty || (known && site && strcmp(known, site) == 0);
    atomic_store_explicit(&page->site, agrees ? site : NULL, memory_order_relaxed);
}

size_t hls_map_block(struct hls_mapped_block block) {
    if (block.size > LARGEST_SMALL) {
        struct hls_mapped_block *kept = hls_allocate_common(1, sizeof *kept);
        *kept = block;
        lock_map();
        hls_insert_common(kept, &large_blocks, compare_blocks);
        unlock_map();
        return block.size;
    }
    size_t first = offset_of(block.start) / HLS_GRANULE;
    size_t granules = howmany(block.size, HLS_GRANULE) ?: 1;
    note_site(&pages[offset_of(block.start) / HLS_MAP_PAGE], block.site);
    flip(LAST, first + granules - 1);
    flip(FIRST, first);
    return granules * HLS_GRANULE;
}

size_t hls_unmap_block(const char *start) {
    size_t first = offset_of(start) / HLS_GRANULE;
    if (bits_at(FIRST, first / WORD_BITS) >> first % WORD_BITS & 1) {
        size_t last = last_at_or_after(first);
        flip(FIRST, first);
        flip(LAST, last);
        return (last + 1 - first) * HLS_GRANULE;
    }
    lock_map();
    struct hls_mapped_block *kept = large_block_holding(start);
    size_t size = kept ? kept->size : 0;
    if (kept)
        tdelete(kept, &large_blocks, compare_blocks);
    unlock_map();
    free(kept);
    return size;
}

bool hls_block_holding(const void *address, struct hls_mapped_block *block) {
    size_t offset = offset_of(address);
    if (offset >= mapped_bytes)
        return false;
    size_t first = first_at_or_before(offset / HLS_GRANULE);
    size_t last = first == SIZE_MAX ? SIZE_MAX : last_at_or_after(first);
    if (last != SIZE_MAX && last >= offset / HLS_GRANULE) {
        const struct page *page = &pages[first * HLS_GRANULE / HLS_MAP_PAGE];
        *block = (struct hls_mapped_block){
            (char *)address - (offset - first * HLS_GRANULE),
            (last + 1 - first) * HLS_GRANULE,
            atomic_load_explicit(&page->site, memory_order_relaxed),
        };
        return true;
    }
    lock_map();
    const struct hls_mapped_block *kept = large_block_holding(address);
    if (kept)
        *block = *kept;
    unlock_map();
    return kept;
}

void *_Atomic *hls_note_of_page(const char *start) {
    return &pages[offset_of(start) / HLS_MAP_PAGE].note;
}
