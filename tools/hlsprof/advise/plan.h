// SPDX-License-Identifier: GPL-3.0-or-later
// A plan gives each item, which is an object or a slice of one, its memory.
#pragma once

#include "tools/hlsprof/advise/memories.h"

#include <stdbool.h>
#include <stdio.h>

struct item {
    const char *name;      // For people. The slices of an object are in order, and share it.
    const char *placement; // As a placement file names it, or NULL if it cannot be moved.
    int64_t start, stop;   // Of a slice; else both 0.
    int64_t pages;         // Of all copies.
    double loads, stores;  // Misses.
    double streamed;       // The part of them, from 0 to 1, that the prefetcher foresees.
    uint64_t absences;     // A bit for each stage in which it does not exist.
    struct memory *memory;
};

struct plan {
    struct memories memories;
    struct item *items;
    int count;
};

struct item *add_item(struct plan *plan, struct item item);

// In all stages in which it exists.
bool has_room_for(const struct memory *memory, const struct item *item);

// Moves the item there from wherever it was.
void put_item(struct item *item, struct memory *memory);

// Joins neighbouring slices that got the same memory, into the whole object if all did.
void join_slices(struct plan *plan);

// Each memory's fill and objects.
void print_plan(const struct plan *plan);

// Stops if the file exists and is something else.
void refuse_all_but_placement(const char *path);

// Leaves the file as it was if it fails.
void write_placement(const struct plan *plan, const char *path);

// The two ways to make one. Each prints its reasons.
void plan_from_run(struct plan *plan, const char *path);
void plan_from_code(struct plan *plan, char *const *paths, bool is_local);
