// SPDX-License-Identifier: LGPL-3.0-or-later
// The watched pages. An area is write-protected unless it is *held* by some thread, or *open*
// to let a write through, until anyone closes it. A writer that it closes on merely faults again,
// but a system call would fail, so that needs a hold.
#pragma once

#include "runtime/abi.h"
#include "runtime/topology/instances.h"

struct area {
    char *start;
    char *end;
    const char *name; // The variable's, or NULL in a heap.
    const struct hls_instance *instance;
    struct area *_Atomic next;

    // Under the lock of areas.c.
    int holds;
    bool is_open;
    bool writable;
    char *exempt; // NULL, or for each page whether it is never protected.
};

// In order of address. Areas are never removed, so readers need no lock.
extern struct area *_Atomic areas;

void start_areas(void);
void add_area(const char *name, const struct hls_instance *instance, char *start, size_t size);

// The first area that overlaps these bytes, or NULL.
struct area *area_in(const char *start, size_t size);

void open_briefly(struct area *area);

// The calling thread's holds last until it calls the third.
void hold_range(const char *start, size_t size);
void hold_instance(const struct hls_instance *instance);
void release_holds(void);

// Says whether the pages that these bytes touch are left alone.
void set_exempt(const char *start, size_t size, bool exempt);
