// SPDX-License-Identifier: LGPL-3.0-or-later
// Unwinding takes microseconds, which is too long for each malloc and each miss. But a trace can be
// checked far faster than it can be made: if every slot from which the unwinder took a return
// address still holds that address, the same calls are in progress. Each thread therefore keeps its
// recent traces with their slots.
#include "tools/collector/stacks.h"

#include "runtime/job/memory.h"
#include "runtime/job/ranks.h"
#include "runtime/stacks/walk.h"
#include "tools/collector/modules.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    BUCKETS = 128,
    WAYS = 8,
    KEPT_FRAMES = 4
};

struct trace {
    int length;
    const uintptr_t *slots[RAW_FRAMES];
    uintptr_t returns[RAW_FRAMES];
    struct site site;
};

struct frame {
    uintptr_t bottom;
    const uintptr_t *top; // The slot of its return address.
    uintptr_t return_address;
    struct site site;
};

struct memory {
    unsigned turn;
    struct trace traces[BUCKETS][WAYS];
    uintptr_t stack_end;
    struct frame frames[KEPT_FRAMES];
};

static pthread_key_t memory_key;
static __thread struct memory *thread_memory;
static __thread struct trace *latest_trace;

static void release_memory(void *memory) {
    thread_memory = NULL;
    latest_trace = NULL;
    free(memory);
}

static void create_key(void) {
    pthread_key_create(&memory_key, release_memory);
}

static struct memory *own_memory(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (thread_memory)
        return thread_memory;
    pthread_once(&once, create_key);
    struct memory *memory = thread_memory = hls_allocate(1, sizeof *memory);
    pthread_setspecific(memory_key, memory);
    pthread_attr_t attributes;
    void *start;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &start, &size);
        memory->stack_end = (uintptr_t)start + size;
        pthread_attr_destroy(&attributes);
    }
    return memory;
}

static const uintptr_t *slot_of(const struct hls_stack_frame *frame) {
    return (const uintptr_t *)(frame->stack_pointer + HLS_RETURN_SLOT);
}

// Leaves out shared libraries. Returns false for the code of HLS.
static bool add_frame(struct site *site, uintptr_t code) {
    struct hls_location location;
    if (!hls_location_of((void *)code, &location))
        return true;
    const struct module *module = module_named(location.module);
    site->is_in_mpi |= module->is_mpi && !site->key;
    if (module->is_ours)
        return false;
    site->has_users_code |= module->is_users;
    uint64_t *next = site->stack.frames;
    while (*next)
        next++;
    *next = frame_in(module, location.offset);
    site->key = mix(mix(site->key, module->identity), location.offset) | 1;
    site->innermost_key = site->innermost_key ?: site->key;
    return true;
}

struct walk {
    const uintptr_t *first_slot; // NULL to start at the first frame of the program.
    struct trace *trace;
    uintptr_t functions[RAW_FRAMES];
};

// A stack ends where a function comes again, or each entry of a tree would be an object of its own.
static bool is_recursion(struct walk *walk, uintptr_t function) {
    for (int i = 0; i < walk->trace->length; i++)
        if (walk->functions[i] == function)
            return true;
    walk->functions[walk->trace->length] = function;
    return false;
}

static bool add_call(const struct hls_stack_frame *frame, void *argument) {
    struct walk *walk = argument;
    struct trace *trace = walk->trace;
    if (trace->length == 0 && slot_of(frame) < walk->first_slot)
        return true;
    bool goes_on =
        !is_recursion(walk, frame->function) && add_frame(&trace->site, (uintptr_t)frame->code);
    if (!walk->first_slot && !trace->site.key)
        return true;
    trace->slots[trace->length] = slot_of(frame);
    trace->returns[trace->length++] = (uintptr_t)frame->resumption;
    return goes_on && trace->length < RAW_FRAMES;
}

static inline bool is_current(const struct trace *trace, const uintptr_t *first_slot) {
    if (trace->slots[0] != first_slot)
        return false;
    for (int i = 0; i < trace->length; i++)
        if (*trace->slots[i] != trace->returns[i])
            return false;
    return true;
}

static struct trace *bucket_for(struct memory *memory, const uintptr_t *return_slot) {
    return memory
        ->traces[((*return_slot ^ (uintptr_t)return_slot << 8) * MIX_FACTOR >> 40) % BUCKETS];
}

struct site *recent_site_of_call(const uintptr_t *return_slot) {
    if (latest_trace && is_current(latest_trace, return_slot))
        return &latest_trace->site;
    struct trace *bucket = thread_memory ? bucket_for(thread_memory, return_slot) : NULL;
    for (int way = 0; bucket && way < WAYS; way++)
        if (is_current(&bucket[way], return_slot))
            return &(latest_trace = &bucket[way])->site;
    return NULL;
}

struct site *site_of_call(const uintptr_t *return_slot) {
    struct site *recent = recent_site_of_call(return_slot);
    if (recent)
        return recent;
    struct memory *own = own_memory();
    struct trace *bucket = bucket_for(own, return_slot), *trace = bucket;
    while (trace < bucket + WAYS && trace->length > 0)
        trace++;
    if (trace == bucket + WAYS)
        trace = &bucket[own->turn++ % WAYS];
    *trace = (struct trace){0};
    hls_walk_stack(NULL, add_call, &(struct walk){.first_slot = return_slot, .trace = trace});
    return &trace->site;
}

struct site site_in_program(void) {
    struct trace trace = {0};
    hls_walk_stack(NULL, add_call, &(struct walk){.trace = &trace});
    return trace.site;
}

struct search {
    uintptr_t address;
    uintptr_t function;
    struct frame frame;
};

static bool find_frame(const struct hls_stack_frame *frame, void *argument) {
    struct search *search = argument;
    if (search->address < frame->stack_pointer) {
        search->frame.top = slot_of(frame);
        search->frame.return_address = (uintptr_t)frame->resumption;
        return false;
    }
    search->frame.bottom = frame->stack_pointer;
    search->function = frame->function;
    return true;
}

const struct site *site_of_local(uintptr_t address) {
    struct memory *own = own_memory();
    if (address < (uintptr_t)__builtin_frame_address(0) || address >= own->stack_end)
        return NULL;
    struct frame *frame = own->frames;
    while (frame < own->frames + KEPT_FRAMES &&
           (address < frame->bottom || address >= (uintptr_t)frame->top ||
            *frame->top != frame->return_address))
        frame++;
    if (frame == own->frames + KEPT_FRAMES) {
        struct search search = {.address = address};
        hls_walk_stack(NULL, find_frame, &search);
        if (!search.frame.top)
            return NULL;
        add_frame(&search.frame.site, search.function);
        frame = &own->frames[own->turn++ % KEPT_FRAMES];
        *frame = search.frame;
    }
    return frame->site.key ? &frame->site : NULL;
}
