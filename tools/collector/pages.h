// SPDX-License-Identifier: LGPL-3.0-or-later
// Asks the kernel which pages exist, so that the collector neither reads nor counts the others.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum page_state {
    PAGE_ABSENT,
    PAGE_BORROWED, // A file's, or the kernel's page of zeros.
    PAGE_OWN,
};

// The latest answers. It starts with `count` 0.
struct page_window {
    uintptr_t first;
    size_t count;
    uint64_t entries[256];
};

void start_pages(void);

// `end` says how far ahead it pays to ask.
enum page_state state_of_page(struct page_window *window, uintptr_t address, uintptr_t end);
