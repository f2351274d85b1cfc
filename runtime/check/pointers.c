// SPDX-License-Identifier: LGPL-3.0-or-later
// Decides which variables are traced when a region ends: the one whose heap it used, and in turn
// the others of its instance. Each is traced after a region's first runs. Later, a large one has to
// wait for about as many regions as its last trace took steps.
#include "runtime/check/pointers.h"

#include "runtime/check/first-runs.h"
#include "runtime/check/trace.h"
#include "runtime/job/job.h"
#include "runtime/job/mistakes.h"
#include "runtime/registry/registry.h"
#include "runtime/sync/region.h"

#include <pthread.h>
#include <string.h>

enum {
    MOST_WORK = 1 << 20,
    CHEAP_AT_FIRST = 1 << 14,
    CHEAP_WITH_CODE = 256,
    EXACT_WORK_PER_REGION = 1024,
    TURNS_AT_FIRST = 256,
    TURNS_WITH_CODE = 8,
    LARGEST_SNAPSHOT = 128,
};

// The variables of one instance that have pointers.
struct ring {
    HLS_APART pthread_mutex_t lock; // Guards all of the ring and its variables.
    struct hls_traced *next_in_turn;
    _Atomic int count;
    bool has_code;
    size_t clock;
};

struct hls_traced {
    const struct hls_copy *copy;
    struct shape shape;
    const char *site; // Of its declaration.
    struct ring *ring;
    struct hls_traced *next;
    struct trace_result latest;
    size_t due;
    bool is_reported;
    bool has_snapshot; // While the variable equals it, a trace would find nothing new.
    char snapshot[LARGEST_SNAPSHOT];
};

static struct ring *rings[HLS_SCOPE_COUNT];
static struct runs runs;
static __thread int open_regions __attribute__((tls_model("initial-exec")));

static struct ring *ring_of(const struct hls_instance *instance) {
    return &rings[instance->scope][instance->number];
}

// A shape lies in the module, so where ranks are processes each keeps its own rings.
static struct hls_traced **traced_of(const struct hls_copy *copy) {
    return &copy->traced[hls_segment.process];
}

static void trace(struct hls_traced *variable, const char *site, const void *frame) {
    const struct hls_copy *copy = variable->copy;
    struct stray stray = {copy, site ? "the 'single'" : "its initialiser",
                          .site = site ?: variable->site};
    size_t most_work = hls_checks == HLS_CHECKS_EXACT ? SIZE_MAX : MOST_WORK;
    variable->latest = trace_variable(stray, variable->shape, most_work, frame);
    variable->due = variable->ring->clock + variable->latest.work;
    variable->ring->has_code |= variable->latest.met_code;
    variable->has_snapshot = !variable->latest.left_variable && copy->size <= LARGEST_SNAPSHOT &&
                             !hls_is_concurrent(copy->definition->descriptor);
    if (variable->has_snapshot)
        memcpy(variable->snapshot, copy->start, copy->size);
    if (variable->latest.stray.target != HARMLESS && !variable->is_reported) {
        variable->is_reported = true;
        report_stray(variable->latest.stray);
    }
}

static bool is_due(const struct hls_traced *variable, size_t affordable_work) {
    const struct hls_copy *copy = variable->copy;
    if (variable->has_snapshot && memcmp(variable->snapshot, copy->start, copy->size) == 0)
        return false;
    size_t work = variable->latest.work;
    return work <= affordable_work || variable->ring->clock >= variable->due ||
           ((variable->latest.met_code || variable->has_snapshot) && work <= CHEAP_WITH_CODE);
}

// Whether malloc's leftovers could be taken for pointers.
static bool has_pointers_in_blocks(struct shape shape) {
    for (const struct hls_field *field = &shape.table[shape.first]; field->kind != HLS_FIELD_END;
         field++)
        if (field->kind == HLS_FIELD_INLINE
                ? has_pointers_in_blocks((struct shape){shape.table, field->inner})
                : field->inner || field->kind == HLS_FIELD_CLOSURE)
            return true;
    return false;
}

void hls_set_shape(const void *address, const struct hls_field *table, uint64_t first,
                   const char *site) {
    struct hls_copy *copy = hls_copy_at(address);
    if (!copy || copy->heap.instance->size == 1 || !hls_subscribers)
        return;
    struct ring *ring = ring_of(copy->heap.instance);
    pthread_mutex_lock(&ring->lock);
    if (!*traced_of(copy)) {
        struct hls_traced *variable = *traced_of(copy) = hls_allocate(1, sizeof *variable);
        *variable = (struct hls_traced){
            copy, {table, first}, hls_text_for_all(site), ring, .next = variable};
        if (ring->count++ > 0) {
            variable->next = ring->next_in_turn->next;
            ring->next_in_turn->next = variable;
        }
        ring->next_in_turn = variable;
        if (hls_checks != HLS_CHECKS_OFF && has_pointers_in_blocks(variable->shape))
            hls_zeroes_shared_blocks = true;
        if (copy->definition->descriptor->image && !atomic_exchange(&copy->image_is_traced, true))
            trace(variable, NULL, __builtin_frame_address(0));
    }
    pthread_mutex_unlock(&ring->lock);
}

static void begin_region(const struct hls_instance *instance) {
    (void)instance;
    open_regions++;
}

// Unless they all wait, the other ranks may be in regions of the other variables.
static bool has_instance_to_itself(int index, const struct hls_instance *instance) {
    return hls_region_parks(index, instance->members[instance->members[0] == index]);
}

static void end_region(void) {
    open_regions--;
    if (!hls_current_heap)
        return;
    const struct hls_copy *owner = hls_copy_with_heap(hls_current_heap);
    struct ring *ring = ring_of(owner->heap.instance);
    if (ring->count == 0)
        return;
    int index = hls_current_index();
    const char *site = hls_region_site(index);
    if (site && open_regions > 0)
        return;
    bool is_early = is_among_first_runs(&runs, site);
    const void *frame = __builtin_frame_address(0);
    pthread_mutex_lock(&ring->lock);
    ring->clock += hls_checks == HLS_CHECKS_EXACT ? EXACT_WORK_PER_REGION : 1;
    if (*traced_of(owner) && is_due(*traced_of(owner), is_early ? SIZE_MAX : 0))
        trace(*traced_of(owner), site, frame);
    int turns = is_early ? TURNS_AT_FIRST : ring->has_code ? TURNS_WITH_CODE : 1;
    if (!has_instance_to_itself(index, owner->heap.instance))
        turns = 0;
    for (int turn = 0; turn < turns && turn < ring->count; turn++) {
        struct hls_traced *variable = ring->next_in_turn = ring->next_in_turn->next;
        if (variable->copy != owner && is_due(variable, is_early ? CHEAP_AT_FIRST : 0))
            trace(variable, site, frame);
    }
    pthread_mutex_unlock(&ring->lock);
}

void hls_pointers_start(void) {
    for (unsigned scope = 0; scope < HLS_SCOPE_COUNT; scope++) {
        rings[scope] = hls_allocate_apart(hls_instance_count(scope), sizeof **rings);
        for (int i = 0; i < hls_instance_count(scope); i++)
            pthread_mutex_init(&rings[scope][i].lock, NULL);
    }
    static struct hls_subscriber subscriber = {.writing_begins = begin_region,
                                               .writing_ends = end_region};
    hls_subscribe(&subscriber);
}
