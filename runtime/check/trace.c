// SPDX-License-Identifier: LGPL-3.0-or-later
// A pointer may be stale or never set, so nothing is read but the variable and live shared blocks.
#include "runtime/check/trace.h"

#include "runtime/check/visited.h"
#include "runtime/job/mistakes.h"
#include "runtime/job/tree.h"
#include "runtime/registry/registry.h"
#include "runtime/storage/block-map.h"

#include <pthread.h>
#include <string.h>
#include <sys/param.h>

// Ranks may be writing a `concurrent` variable.
#define RACY __attribute__((no_sanitize("thread")))

enum {
    WORK_PER_BLOCK = 4,
    RANK_IN_DESCRIPTOR = 28, // The offset of dtype.rank in gfortran's.
    MANAGER_IN_FUNCTION = 2 * sizeof(void *),
};

// Elements that are yet to be traced.
struct run {
    char *start;
    size_t count;
    size_t size;
    struct shape shape;
};

struct dynamic_type {
    struct hls_location key;
    struct shape shape;
    size_t size;
};

struct trace {
    const struct hls_copy *copy;
    const void *frame;
    size_t most_work;
    struct trace_result result;
    struct surroundings surroundings;
    struct visited visited;
    struct run *stack;
    size_t depth;
    size_t capacity;
    struct hls_virtual_table latest_table;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *dynamic_types;

static int compare_keys(const void *left, const void *right) {
    const struct hls_location *a = left;
    const struct hls_location *b = right;
    return HLS_COMPARE((uintptr_t)a->module, (uintptr_t)b->module)
               ?: HLS_COMPARE(a->offset, b->offset);
}

static const struct dynamic_type *dynamic_type_of(const void *key) {
    struct hls_location location;
    if (!hls_location_of(key, &location))
        return NULL;
    pthread_mutex_lock(&lock);
    const struct dynamic_type *type = hls_find(&location, &dynamic_types, compare_keys);
    pthread_mutex_unlock(&lock);
    return type;
}

void hls_add_dynamic_type(const void *key, const struct hls_field *table, uint64_t first,
                          uint64_t size) {
    struct hls_location location;
    if (!hls_location_of(key, &location) || dynamic_type_of(key))
        return;
    HLS_OWN_BLOCKS;
    struct dynamic_type *type = hls_allocate(1, sizeof *type);
    *type = (struct dynamic_type){location, {table, first}, size};
    pthread_mutex_lock(&lock);
    bool is_new = hls_insert(type, &dynamic_types, compare_keys) == type;
    pthread_mutex_unlock(&lock);
    if (!is_new)
        free(type);
}

// A field may be packed.
RACY static char *pointer_at(const char *place) {
    return ((const struct __attribute__((packed, may_alias)) { char *pointer; } *)place)->pointer;
}

static void replace_pointer(struct trace *trace, char *place, const void *pointer) {
    trace->result.met_code = true;
    if (pointer_at(place) != pointer)
        memcpy(place, &pointer, sizeof pointer);
}

static void note(struct trace *trace, char *place, const struct hls_field *field,
                 enum target target) {
    if (target == HARMLESS)
        return;
    struct stray stray = trace->result.stray;
    stray.target = target;
    stray.address = pointer_at(place);
    if (field->may_be_unset)
        memcpy(place, &(const char *){set_trap(stray)}, sizeof stray.address);
    else
        trace->result.stray = stray;
}

static bool is_judging(const struct trace *trace) {
    return trace->result.stray.target == HARMLESS && hls_checks != HLS_CHECKS_OFF;
}

static bool is_wide_enough(const struct trace *trace, const char *address) {
    const struct hls_instance *holder = trace->copy->heap.instance;
    const struct hls_object *extent = hls_extent_at(address);
    return !extent || extent->instance == holder ||
           (size_t)(address - extent->start) >= extent->size ||
           (extent->instance->size >= holder->size && hls_is_sharer(address, holder->members[0]));
}

static bool is_end_of_wide_data(const struct trace *trace, const char *address) {
    struct hls_mapped_block block;
    return hls_is_shared(address - 1) && is_wide_enough(trace, address - 1) &&
           (hls_block_holding(address - 1, &block) || hls_copy_at(address - 1));
}

// Returns whether it points to shared data that all the holder's ranks share.
static bool check_pointer(struct trace *trace, char *place, const struct hls_field *field) {
    const char *pointer = pointer_at(place);
    if (hls_is_shared(pointer) && is_wide_enough(trace, pointer))
        return true;
    if (!pointer || !is_judging(trace))
        return false;
    if (!hls_is_shared(pointer))
        note(trace, place, field, judge_target(pointer, trace->frame, &trace->surroundings));
    else if (!is_end_of_wide_data(trace, pointer))
        note(trace, place, field, IN_NARROWER_SCOPE);
    return false;
}

static void check_code(struct trace *trace, char *place, const struct hls_field *field) {
    if (hls_is_in_late_module(pointer_at(place)) && is_judging(trace))
        note(trace, place, field, IN_LATE_MODULE);
}

static void push(struct trace *trace, struct run run) {
    if (trace->depth == trace->capacity) {
        trace->capacity = 2 * trace->capacity + 4;
        trace->stack = hls_resize(trace->stack, trace->capacity, sizeof *trace->stack);
    }
    trace->stack[trace->depth++] = run;
}

static void follow(struct trace *trace, struct run run, struct hls_mapped_block block) {
    trace->result.left_variable = true;
    trace->result.work += WORK_PER_BLOCK;
    if (run.size == 0 || run.start < block.start)
        return;
    run.count = MIN(run.count, (size_t)(block.start + block.size - run.start) / run.size);
    if (run.count > 0 && visit(&trace->visited, run.start))
        push(trace, run);
}

// new[] may put the count before the elements.
static bool is_array(const char *pointer, size_t size, struct hls_mapped_block block) {
    return size > 0 && pointer - block.start <= HLS_GRANULE &&
           (size_t)(block.start + block.size - pointer) % size < HLS_GRANULE;
}

static bool look_up_table(struct trace *trace, const void *table) {
    const struct hls_virtual_table *latest = &trace->latest_table;
    return table && (table == latest->neutral || table == latest->of_clone ||
                     hls_rank_kind->neutral_table(table, &trace->latest_table));
}

// Turns a base into the whole object, if the plugin has described that.
static struct run whole_object(struct trace *trace, struct run base,
                               struct hls_mapped_block block) {
    if (base.start + sizeof(void *) > block.start + block.size ||
        !look_up_table(trace, pointer_at(base.start)))
        return base;
    ptrdiff_t to_top = ((const ptrdiff_t *)trace->latest_table.of_clone)[-2];
    if (to_top > 0 || -to_top > base.start - block.start ||
        !look_up_table(trace, pointer_at(base.start + to_top)))
        return base;
    const struct dynamic_type *type = dynamic_type_of(trace->latest_table.of_clone);
    return type ? (struct run){base.start + to_top, 1, type->size, type->shape} : base;
}

static void trace_pointer(struct trace *trace, char *place, const struct hls_field *field,
                          struct shape inner) {
    struct run run = {pointer_at(place), 1, field->size, inner};
    struct hls_mapped_block block;
    if (!check_pointer(trace, place, field) || !inner.first ||
        !hls_block_holding(run.start, &block))
        return;
    if (field->kind == HLS_FIELD_NODE && run.start != block.start)
        return;
    if (field->kind == HLS_FIELD_BASE)
        run = whole_object(trace, run, block);
    else if (field->kind == HLS_FIELD_RANGE)
        run.count = (uintptr_t)(pointer_at(place + sizeof(void *)) - run.start) / run.size;
    else if (field->kind == HLS_FIELD_ELEMENTS || field->kind == HLS_FIELD_DESCRIPTOR)
        run.count = is_array(run.start, run.size, block) ? SIZE_MAX : 1;
    follow(trace, run, block);
}

static void trace_fields(struct trace *trace, char *start, struct shape shape);

static bool may_go_on(const struct trace *trace) {
    return trace->result.work + trace->surroundings.work < trace->most_work ||
           trace->result.met_code;
}

static void trace_array(struct trace *trace, struct run run) {
    if (run.count == 1)
        trace_fields(trace, run.start, run.shape);
    else if (run.count > 1)
        push(trace, run);
}

static void trace_closure(struct trace *trace, char *function) {
    char *manager = pointer_at(function + MANAGER_IN_FUNCTION);
    const struct dynamic_type *type =
        manager ? dynamic_type_of(hls_rank_kind->own_function(manager)) : NULL;
    if (type)
        trace_fields(trace, function, type->shape);
}

RACY static void trace_field(struct trace *trace, char *place, const struct hls_field *field,
                             struct shape inner) {
    switch (field->kind) {
    case HLS_FIELD_INLINE:
        trace_array(trace, (struct run){place, field->count, field->size, inner});
        break;
    case HLS_FIELD_FUNCTION:
        check_code(trace, place, field);
        if (pointer_at(place))
            replace_pointer(trace, place, hls_rank_kind->neutral_function(pointer_at(place)));
        break;
    case HLS_FIELD_VIRTUAL_TABLE:
        check_code(trace, place, field);
        if (look_up_table(trace, pointer_at(place)))
            replace_pointer(trace, place, trace->latest_table.neutral);
        break;
    case HLS_FIELD_CLOSURE:
        trace_closure(trace, place);
        break;
    case HLS_FIELD_ERROR_CATEGORY:
        if (is_judging(trace) && hls_original_of(pointer_at(place)) != pointer_at(place))
            note(trace, place, field, AN_ERROR_CATEGORY);
        break;
    case HLS_FIELD_DESCRIPTOR: // That of a pointer is garbage until it is first associated.
        if ((unsigned char)place[RANK_IN_DESCRIPTOR] == field->count)
            trace_pointer(trace, place, field, inner);
        break;
    default:
        trace_pointer(trace, place, field, inner);
    }
}

static void trace_fields(struct trace *trace, char *start, struct shape shape) {
    for (const struct hls_field *field = &shape.table[shape.first]; field->kind != HLS_FIELD_END;
         field++) {
        trace->result.work++;
        trace_field(trace, start + field->offset, field, (struct shape){shape.table, field->inner});
    }
}

// An array stays on the stack while its elements are traced one by one, so the stack stays short.
struct trace_result trace_variable(struct stray origin, struct shape shape, size_t most_work,
                                   const void *frame) {
    HLS_OWN_BLOCKS;
    const struct hls_copy *copy = origin.holder;
    struct trace trace = {copy, frame, most_work, .result.stray = origin};
    // Ranks may leave pointers to their own data for each other in a `concurrent` array.
    bool is_concurrent = hls_is_concurrent(copy->definition->descriptor);
    trace_fields(&trace, copy->start, shape);
    while (trace.depth > 0 && may_go_on(&trace) && !is_concurrent) {
        struct run *top = &trace.stack[trace.depth - 1];
        struct run run = *top;
        top->start += top->size;
        trace.depth -= --top->count == 0;
        trace_fields(&trace, run.start, run.shape);
    }
    free(trace.stack);
    free(trace.visited.slots);
    trace.result.work += trace.surroundings.work;
    return trace.result;
}
