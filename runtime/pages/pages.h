// SPDX-License-Identifier: LGPL-3.0-or-later
// All that the core asks of the kernel about pages. Nothing else in it maps, protects or moves any.
// Unless a function says otherwise, `start` begins a page.
#pragma once

#include <hwloc.h>
#include <stdbool.h>
#include <stddef.h>

// Returns addresses that are of no use, and cost no memory, until they are committed. Or NULL.
void *hls_reserve_pages(size_t size);
void *hls_reserve_common_pages(size_t size); // See job/common.h.

// Makes reserved pages writable zeros. Here the kernel applies its overcommit policy, as it would
// to malloc, but it hands each page out only at its first touch.
bool hls_commit_pages(void *start, size_t size);

void hls_prefer_huge_pages(void *start, size_t size);

// Makes the kernel hand out the pages that these bytes touch, without changing a byte.
void hls_touch_pages(char *start, size_t size);

// Gives back the whole pages among these bytes. They stay committed, and read as zeros.
bool hls_zero_pages(char *start, size_t size);

// Returns `count` items of zeros, which cost memory only where they are written, or stops the job.
void *hls_reserve_table(size_t count, size_t size);
void *hls_reserve_common_table(size_t count, size_t size);

#define HLS_NO_KEY (-1)

// A protection key, or HLS_NO_KEY if the machine has none left.
int hls_take_page_key(void);
void hls_return_page_key(int key);

// They stay readable. Sets errno on failure.
bool hls_protect_pages(void *start, size_t size, bool writable, int key);

// Whether the machine is real and has several memories. Only then can pages be moved.
bool hls_can_move_pages(void);

enum hls_move {
    HLS_MOVE_NEW = 0,                     // Only the pages that are yet to be touched.
    HLS_MOVE_ALL = HWLOC_MEMBIND_MIGRATE, // The others too.
    // And no other memory will do, so that a later first touch may call the OOM killer.
    HLS_MOVE_STRICTLY = HWLOC_MEMBIND_MIGRATE | HWLOC_MEMBIND_STRICT,
};

// Sends the pages that these bytes touch to `memories`, each to the nearest or in turns.
void hls_move_pages(char *start, size_t size, hwloc_const_nodeset_t memories, bool in_turns,
                    enum hls_move how);

enum {
    HLS_MOST_MEMORIES = 1024 // Linux's own limit.
};

// Returns how many of these bytes are in `memories`, or SIZE_MAX if the kernel will not say. Unless
// `by_memory` is NULL, adds to each of its HLS_MOST_MEMORIES elements the bytes that are there.
size_t hls_count_pages(char *start, size_t size, hwloc_const_nodeset_t memories, size_t *by_memory);
