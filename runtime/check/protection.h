// SPDX-License-Identifier: LGPL-3.0-or-later
// What is written on each page of HLS data, and so which writes to it fault. Reads never do.
//
// With protection keys, most guards are keys, and a thread passes one by changing its own rights.
// Without them a guard makes the page read-only, and the only way through is a *hold*, which opens
// pages to all threads. Holds work with keys too, for threads that cannot be reached later.
#pragma once

#include "runtime/check/ranges.h"

#include <stdint.h>
#include <ucontext.h>

enum {
    SCOPE_GUARDS = 4,
    PART_GUARDS = 7,
};

enum guard {
    NO_GUARD,          // Not HLS data, or no concern of the checks.
    SEALED,            // Read-only, with or without keys.
    EDGE,              // The ends of `concurrent` data.
    FIRST_SCOPE_GUARD, // Data that only regions may write.
    FIRST_PART_GUARD = FIRST_SCOPE_GUARD + SCOPE_GUARDS, // Its middle, which is open without keys.
    GUARD_COUNT = FIRST_PART_GUARD + PART_GUARDS,
};

// Constant once the ranks run.
extern bool has_keys;

// Called before the process has a second thread, which inherits the right to read.
void take_keys(void);

// Called once, before the first of the functions below.
void start_protection(void);

// Excludes other threads, and this one's signal handlers. It nests.
void lock_checks(void);
void unlock_checks(void);

// Where ranks are processes, each protects its own mapping, and so must copy the guards that others
// have set. lock_checks does that too. Returns whether there were any.
bool copy_new_guards(void);

enum guard guard_at(const char *address);
enum guard guard_of_scope(unsigned scope);

// The whole pages that these bytes touch.
struct range pages_around(const void *start, size_t size);
void set_guard(struct range pages, enum guard guard);

// For a write that has faulted on a read-only page: whether the program made it so, and not we.
bool is_programs_protection(const char *address);

// Sets of guards are masks.
#define ALL_GUARDS UINT32_MAX
uint32_t guard_mask(enum guard guard);

// Lets the calling thread, or the one that a signal interrupted, write past these guards and no
// others, and read everything. The second returns whether that changed anything.
void set_rights(uint32_t guards);
bool set_rights_in(ucontext_t *context, uint32_t guards);

struct holds {
    struct range *ranges;
    _Atomic int count;
    int capacity;
};

// Adds `change` to the holds of each page.
void change_holds(struct range pages, int change);

void hold_pages(struct holds *holds, struct range pages);
void release_holds(struct holds *holds);
void release_holds_in(struct holds *holds, struct range pages); // Those that begin there.

// For a forked child, whose data is its own. It takes no lock.
void remove_protection(void);
