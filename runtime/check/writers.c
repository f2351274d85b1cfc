// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/writers.h"

#include "runtime/check/blocks.h"
#include "runtime/check/effort.h"
#include "runtime/check/overlaps.h"
#include "runtime/check/parts.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/mistakes.h"
#include "runtime/storage/block-map.h"
#include "runtime/storage/variables.h"

#include <pthread.h>
#include <sys/param.h>

enum {
    MOST_DOUBLINGS = 10
};

_Atomic bool hls_checking;
struct hls_process_epochs hls_process_epochs = {.guard_changes = &hls_process_epochs.idle_at};
__thread bool hls_call_has_written;
__thread struct writing_thread writer;

static struct writing_rank *ranks;
HLS_COMMON static _Atomic uint32_t scopes_in_use;

struct writing_rank *current_rank(void) {
    return &ranks[hls_current_index() + 1];
}

bool region_may_write(const struct hls_object *extent) {
    const struct writing_rank *rank = current_rank();
    return rank->regions > 0 && rank->scopes & 1u << extent->instance->scope;
}

// Each hold is twice as large as the last, so that filling a table takes few faults, and changing
// one entry opens little of it.
static void hold_onwards(struct holds *holds, const char *address) {
    const struct hls_object *extent = hls_extent_at(address);
    struct range whole = pages_around(extent->start, extent->size);
    char *start = (char *)address - (uintptr_t)address % HLS_HUGE_PAGE_SIZE;
    char *end = start + ((size_t)HLS_HUGE_PAGE_SIZE << MIN(holds->count, MOST_DOUBLINGS));
    hold_pages(holds, range_between(MAX(start, whole.start), MIN(end, whole.end)));
}

void open_for_region(const char *address) {
    const struct hls_object *extent = hls_extent_at(address);
    reclaim_pages(pages_around(address, 1));
    if (has_keys && writer.regions > 0) {
        writer.region_guards |= guard_mask(guard_at(address));
        return;
    }
    // No fault will tell of the other pages that the hold opens.
    reclaim_pages(pages_around(extent->start, extent->size));
    hold_onwards(&current_rank()->region_holds, address);
}

void open_for_call(const char *address) {
    unseal_unwritten(address);
    hls_call_has_written = true;
    if (has_keys)
        writer.call_guards = ALL_GUARDS;
    else
        hold_onwards(&writer.call_holds, address);
}

// Spares the call a fault. Holds cost more, and a broadcast in place writes nothing.
void hls_check_output(void *start) {
    if (!has_keys)
        return;
    open_for_call(start);
    set_rights(writer_rights());
}

void hls_check_call_meets(void) {
    release_holds(&writer.call_holds);
}

void hls_check_call_ends(void) {
    hls_call_has_written = false;
    writer.call_guards = 0;
    set_rights(writer_rights());
    release_holds(&writer.call_holds);
}

void hls_check_open(void *start, size_t size, bool open) {
    if (!hls_checking)
        return;
    copy_new_guards();
    if (open)
        unseal_unwritten(start);
    change_holds(pages_around(start, size), open ? 1 : -1);
}

void hls_check_thread(void) {
    set_rights(0);
}

static void hold_extent(const struct hls_object *extent) {
    struct range pages = pages_around(extent->start, extent->size);
    reclaim_pages(pages);
    hold_pages(&current_rank()->region_holds, pages);
}

// The region's first variable and its heap do not wait for a fault, so that any system call can
// fill them.
static void open_first_variable(void) {
    const struct hls_copy *copy = hls_copy_with_heap(hls_current_heap);
    if (hls_is_concurrent(copy->definition->descriptor))
        reclaim_pages(pages_around(copy->start, copy->size));
    if (has_keys)
        return;
    hold_extent(hls_extent_at(copy->start));
    for (const struct hls_object *extent = copy->latest_extent; extent; extent = extent->note)
        hold_extent(extent);
}

static void catch_up(void) {
    copy_new_guards();
}

static void begin_region(const struct hls_instance *instance) {
    hls_catch_up();
    struct writing_rank *rank = current_rank();
    uint32_t scopes = rank->alike[instance->scope];
    for (uint32_t left = scopes & scopes_in_use; left; left &= left - 1)
        writer.region_guards |= guard_mask(guard_of_scope(__builtin_ctz(left)));
    writer.regions++;
    if (rank->regions++ == 0 && instance->size > 1)
        seal_released_pages();
    rank->scopes |= scopes;
    writer.epoch_guards = 0;
    if (hls_current_heap && hls_checking)
        open_first_variable();
    set_rights(writer_rights()); // Last, since it holds up all loads that follow.
}

static void end_region(void) {
    struct writing_rank *rank = current_rank();
    if (--writer.regions == 0)
        writer.region_guards = 0;
    if (--rank->regions > 0)
        return;
    atomic_store_explicit(&rank->scopes, 0, memory_order_relaxed);
    release_holds(&rank->region_holds);
    release_holds(&ranks[0].region_holds);
}

// Rights are the thread's own, and slow to change, so the other ranks do not wait for this.
static void update_rights(void) {
    set_rights(writer_rights());
}

// A loop with very short epochs would do little but fault, so it keeps its rights through some. Few
// ranks write the edges, and a loop over everything must, so those are taken back regardless.
static void begin_epoch(void) {
    struct writing_rank *rank = current_rank();
    confirm_suspicions(hls_current_index());
    atomic_store_explicit(&rank->epoch, rank->epoch + 1, memory_order_relaxed);
    if (!writer.epoch_guards && rank->epoch_holds.count == 0)
        return;
    if (can_afford_faults()) {
        writer.epoch_guards = 0;
        release_holds(&rank->epoch_holds);
    } else if (!uses_atomics) {
        writer.epoch_guards &= ~guard_mask(EDGE);
    }
    set_rights(writer_rights());
}

void await_next_collective(void) {
    if (hls_ranks_are_processes())
        atomic_store_explicit(&hls_process_epochs.idle_at, HLS_NOT_IDLE, memory_order_relaxed);
}

void hls_check_collective(struct hls_collectives begun) {
    if (hls_ranks_are_processes())
        hls_process_epochs.idle_at = *hls_process_epochs.guard_changes;
    copy_new_guards();
    begin_epoch();
    note_collective(begun);
    if (writer.epoch_guards || current_rank()->epoch_holds.count > 0)
        await_next_collective();
}

// Alone on its node, a rank can wrong no other. --check speaks for the runs with more ranks too.
static bool is_guarded(const struct hls_object *object) {
    return (hls_job->node_size > 1 || hls_checks == HLS_CHECKS_EXACT) &&
           (object->type == HLS_COPY || (object->heap && hls_is_shared(object->start)));
}

static void begin_checking(void) {
    start_protection();
    start_overlaps();
    hls_checking = true;
}

// A `concurrent` copy has an extent to itself, whose note it becomes. The notes of a heap's extents
// chain them.
static void guard_object(struct hls_object *object) {
    if (!hls_checking)
        begin_checking();
    struct range pages = pages_around(object->start, object->size);
    enum guard guard = guard_of_scope(object->instance->scope);
    scopes_in_use |= 1u << object->instance->scope;
    if (object->heap) {
        struct hls_copy *copy = hls_copy_with_heap(object->heap);
        object->note = copy->latest_extent;
        copy->latest_extent = object;
    } else if (hls_is_concurrent(object->copy->definition->descriptor)) {
        hls_extent_at(object->start)->note = object->copy;
        guard = object->copy->definition->descriptor->image ? guard : SEALED;
    }
    if (!has_keys && writer.regions > 0 && object->heap)
        hold_pages(&current_rank()->region_holds, pages);
    set_guard(pages, guard);
}

static void forget_block(const void *start, size_t size) {
    if (hls_checking && hls_block_owns_pages(size))
        forget_pages(pages_around(start, size));
}

// A forked child has data of its own, and may have inherited a lock that is held.
static void stop_checking(void) {
    if (hls_checking)
        remove_protection();
    hls_checking = false;
    hls_call_has_written = false;
}

// Instances nest, so two around one rank that are of one size have the same ranks.
static void compare_scopes(int index) {
    for (unsigned scope = 0; scope < HLS_SCOPE_COUNT; scope++)
        for (unsigned other = 0; other < HLS_SCOPE_COUNT; other++)
            if (hls_instance_around(index, scope)->size == hls_instance_around(index, other)->size)
                ranks[index + 1].alike[scope] |= 1u << other;
}

void start_writers(void) {
    static struct hls_subscriber subscriber = {
        .follows = is_guarded,
        .added = guard_object,
        .runtime_writes = hls_check_open,
        .writing_begins = begin_region,
        .writing_ends = end_region,
        .writing_has_ended = update_rights,
        .meeting_begins = begin_epoch,
        .catch_up = catch_up,
    };
    ranks = hls_allocate_apart(hls_job->node_size + 1, sizeof *ranks);
    for (int index = 0; index < hls_job->node_size; index++)
        compare_scopes(index);
    hls_subscribe(&subscriber);
    if (hls_ranks_are_processes()) // Another may be the first to guard something.
        begin_checking();
    hls_block_ends = forget_block;
    pthread_atfork(NULL, NULL, stop_checking);
}
