// SPDX-License-Identifier: LGPL-3.0-or-later
// The one list of what the runtime has allocated or placed. It has two levels: *extents* are the
// pages of hls_whole_range, and the other objects lie in those or in a rank's clones.
//
// --check, --report and the profiler *subscribe* to it, so storage and sync need not know them. A
// job registers no blocks unless a subscriber asks for them.
#pragma once

#include "runtime/registry/shared.h"
#include "runtime/topology/topology.h"

enum hls_object_type {
    HLS_EXTENT, // Never removed.
    HLS_COPY,   // Of an HLS variable. Never removed.
    HLS_BLOCK,  // Of a heap. Like the next, it is kept only if a subscriber follows it.
    HLS_GLOBAL, // A rank's own variable that is placed.
};

struct hls_object {
    char *start;
    size_t size;
    const struct hls_instance *instance;
    struct hls_preference *preference;
    enum hls_object_type type;
    size_t slack;                    // The bytes after `size` that a block may use too.
    const char *name;                // Of the variable that it is, or in whose heap it is.
    struct hls_heap *heap;           // Of a block, or of an extent unless that holds copies.
    struct hls_copy *copy;           // What it is, if it is one.
    void *_Atomic note;              // For the checks.
    struct hls_object *_Atomic next; // The extent above this one, in the same range.
};

struct hls_wait;

// Any member may be left out.
struct hls_subscriber {
    // The other two hear only of the objects that it follows, and run under the registry's lock.
    bool (*follows)(const struct hls_object *object);
    void (*added)(struct hls_object *object);
    void (*removed)(struct hls_object *object, bool is_resized);
    bool may_follow_blocks; // That slows every heap, so otherwise it is not asked about any.

    // These bracket a `single`, an initialiser or a destructor on the thread that runs it.
    void (*writing_begins)(const struct hls_instance *instance);
    void (*writing_ends)(void);
    void (*writing_has_ended)(void); // For what other ranks need not wait for.
    void (*runtime_writes)(void *start, size_t size, bool begins); // An initial value.
    void (*meeting_begins)(void); // Of a `barrier`, or a `single` that waits.
    void (*catch_up)(void);       // On what other processes have done. See hls_catch_up.
    void (*pause_begins)(struct hls_wait *wait);
    void (*pause_ends)(struct hls_wait *wait);

    const struct hls_subscriber *next;
};

// Constant once the ranks run, except that a forked child has no subscribers.
extern const struct hls_subscriber *hls_subscribers;
extern bool hls_follows_blocks;

enum {
    HLS_MOST_LISTENERS = 7 // To one event.
};

// For each event, the subscribers' functions come first, newest foremost, and then NULL.
extern struct hls_subscriber hls_listeners[HLS_MOST_LISTENERS + 1];

// Called before any rank starts.
void hls_subscribe(struct hls_subscriber *subscriber);

#define HLS_NOTIFY(event, ...)                                                   \
    for (const struct hls_subscriber *each = hls_listeners; each->event; each++) \
    each->event(__VA_ARGS__)

// For a rank that may just have learnt of data which another made.
static inline void hls_catch_up(void) {
    if (hls_ranks_are_processes())
        HLS_NOTIFY(catch_up);
}

// Shared extents must come in the order of their addresses, and so must private ones.
void hls_register(struct hls_object object);

// Takes a block as it was registered, but for its size and preference. Returns that preference, or
// NULL if the block was not kept.
struct hls_preference *hls_unregister(struct hls_object block, bool is_resized);

// These two take no lock. The first returns the last extent that does not begin after `address`,
// which must be in hls_whole_range. Both return NULL while there is none.
HLS_EXPORT struct hls_object *hls_extent_at(const void *address);
struct hls_object *hls_first_shared_extent(void);

// The copy that holds `address`, or NULL.
HLS_EXPORT struct hls_copy *hls_copy_at(const void *address);

// The last two need the lock. The search leaves out extents, and may return NULL.
void hls_lock_registry(void);
void hls_unlock_registry(void);
struct hls_object *hls_object_holding(const void *address);
void hls_visit_objects(void (*visit)(struct hls_object *object));
