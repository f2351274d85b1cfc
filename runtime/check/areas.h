// SPDX-License-Identifier: LGPL-3.0-or-later
// The watched pages. An area is write-protected unless it is *held* by some thread, or *open*
// to let a write through, until anyone closes it. A writer that it closes on merely faults again,
// but a system call would fail, so that needs a hold.
#pragma once

#include "runtime/registry/registry.h"

// The note of a watched extent.
struct area {
    char *start;
    char *end;
    const char *name; // The variable's, or NULL in a heap.
    const struct hls_object *extent;

    // Under the lock of areas.c.
    int holds;
    bool is_open;
    bool writable;
    char *exempt; // NULL, or for each page whether it is never protected.
};

void start_areas(void);
void add_area(struct hls_object *extent, const char *name);

// Goes through the areas in the order of their addresses, from NULL to NULL. Takes no lock.
struct area *next_area(const struct area *area);

// Returns NULL if the byte is not watched.
struct area *area_at(const char *address);

void open_briefly(struct area *area);
void close_areas(void);

// The calling thread's holds last until it calls the third.
void hold_range(const char *start, size_t size);
void hold_instance(const struct hls_instance *instance);
void release_holds(void);

// Says whether the pages that these bytes touch are left alone.
void set_exempt(const char *start, size_t size, bool exempt);
