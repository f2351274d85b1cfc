// SPDX-License-Identifier: LGPL-3.0-or-later
// A ledger knows the objects of one rank, and the blocks of memory that they consist of. One more
// holds the HLS data of the node. The blocks are in a tree, but for small ones in the shadow.
#pragma once

#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/registry/shared.h"
#include "tools/collector/modules.h"
#include "tools/collector/stacks.h"

#include <errno.h>
#include <pthread.h>

enum {
    LARGE_BLOCK = 64 << 10, // It is followed whatever its object has done before.
    LEAST_SLICED = 128 << 10
};

struct span {
    uintptr_t start, end;
};

// Pages that --writes keeps read-only.
struct watch {
    struct span pages;
    int system_calls; // That are filling some of them.
};

struct object {
    uint64_t key;
    struct raw_object *entry;    // For a global, NULL until there is something to say about it.
    const struct symbol *symbol; // Of a private global, with `frame`.
    uint64_t frame;
    size_t bytes; // Now, like `blocks`.
    size_t blocks;
    size_t allocations;
    size_t freed_bytes;
    size_t latest_size; // Of a block.
    uint32_t number;    // In the shadow, or 0.
    struct object *next;

    // For --share.
    struct raw_contents freed;
    struct raw_contents live;
    bool is_held_by_global;
    size_t bytes_at_moment, resident_at_moment, absent;

    // For --writes.
    size_t watched_blocks;
    pthread_t first_writer; // Or 0.
    bool has_several_writers;

    // For --cache.
    struct raw_slice_misses *slices;
};

// A freed block stays until its memory is used again, so that a pointer to it keeps its meaning.
struct block {
    uintptr_t start;
    size_t size;
    struct object *object;
    size_t ordinal; // Among the object's allocations.
    bool is_live;
    bool is_resident; // All its pages were found in memory.
    bool is_of_file;  // It is a private mapping of one.
    struct watch watch;
};

// A rank's clone of a module.
struct image {
    uintptr_t start;
    const struct module *module;
    size_t size; // 0 until add_globals has seen it.
    bool is_loaded;
    struct watch watch;
};

struct ledger {
    pthread_mutex_t lock;
    int index; // HLS_NO_INDEX for the node's.
    int rank;
    void *blocks_by_address;
    void *objects_by_key;
    struct object *objects;
    size_t call_stacks;
    struct image *images;
    int image_count;
    struct shadow *shadow; // NULL if all blocks are in the tree.
    size_t bytes;
    size_t epoch; // Counts the large blocks.

    // Since the latest moment: the most `bytes`, and what the objects that have grown have added.
    size_t height, risen;
    int moments;

    // For --writes.
    void *writers;
    int watches;
    struct span *open;
    size_t open_count, open_room;
};

void start_ledgers(void);
extern struct ledger **ledgers;

// `index` is that of a rank, or the number of ranks for the node's ledger.
static inline struct ledger *ledger_at(int index) {
    return ledgers[index];
}

// The node's if several ranks share the address, and else that of rank `index`.
static inline struct ledger *ledger_holding(uintptr_t address, int index) {
    bool is_shared = hls_is_shared((void *)address) && hls_sharer_count((void *)address) > 1;
    return ledgers[is_shared ? hls_job->node_size : index];
}

extern bool is_forked;
extern __thread struct thread_state {
    bool is_inside;
    int index; // While it is inside, like the next.
    int error;
} this_thread __attribute__((tls_model("initial-exec")));

// The same for a caller that has entered.
static inline struct ledger *ledger_for(uintptr_t address) {
    return ledger_holding(address, this_thread.index);
}

// For a handler of faults, which must act on any thread that is not inside.
static inline bool is_inside_collector(void) {
    return this_thread.is_inside || is_forked;
}

static inline void enter_as(int index) {
    this_thread.is_inside = true;
    atomic_signal_fence(memory_order_seq_cst);
    this_thread.index = index;
    this_thread.error = errno;
    hls_begin_own_blocks();
}

// Brackets all that the collector does on a thread of the program, which keeps its errno and its
// HLS heap. Returns false, and needs no `leave`, in a thread of no rank, in a forked child, and in
// a signal handler that has interrupted the collector.
static inline bool enter(void) {
    int index = is_inside_collector() ? HLS_NO_INDEX : hls_current_index();
    if (index != HLS_NO_INDEX)
        enter_as(index);
    return index != HLS_NO_INDEX;
}

static inline void leave(void) {
    hls_end_own_blocks();
    errno = this_thread.error;
    atomic_signal_fence(memory_order_seq_cst);
    this_thread.is_inside = false;
}

// What follows needs the ledger's lock.

// Takes in the globals of the modules that the rank has loaded since the last call. In a
// process, other threads can have the lock in between.
void add_globals(struct ledger *ledger);
struct image *add_image(struct ledger *ledger, const struct module *module, uintptr_t start);

// Finds or makes the object. `symbol` may be NULL.
struct object *object_for(struct ledger *ledger, enum raw_kind kind, const struct site *site,
                          const char *symbol);

// The same for a new block of the heap.
struct object *heap_object_for(struct ledger *ledger, const struct site *site, size_t size);

struct raw_object *entry_of(const struct ledger *ledger, struct object *object);

// These keep the counts of a block that is not in the tree. The first returns its ordinal.
size_t count_block(struct ledger *ledger, struct object *object, uintptr_t start, size_t size);
void discount_block(struct ledger *ledger, struct object *object, size_t size);

struct block *add_block(struct ledger *ledger, struct object *object, uintptr_t start, size_t size);
void release_block(struct ledger *ledger, struct block *block);

// Any live block of the tree that has some of the bytes, or NULL. Dead ones there are forgotten.
struct block *live_block_in(struct ledger *ledger, struct span bytes);

static inline bool is_mapping(const struct block *block) {
    return block->object->entry && block->object->entry->is_mapping;
}

// Of a heap block or mapping, with its slack.
size_t usable_size(const struct block *block);

// In the tree, live or not. NULL if there is none.
struct block *block_at(const struct ledger *ledger, uintptr_t address);

// The least shift that cuts `size` bytes into no more than RAW_SLICES slices of whole pages.
unsigned slice_shift(size_t size);

// Those of the tree, in the order of their addresses.
typedef void block_visitor(const struct block *block, void *context);
void visit_live_blocks(const struct ledger *ledger, block_visitor *visitor, void *context);
