// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/registry/registry.h"

#include "runtime/job/memory.h"
#include "runtime/job/tree.h"

#include <assert.h>
#include <pthread.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 64
};

struct listing {
    const char *start;
    struct hls_object *extent;
};

// It only grows and is always sorted, so `free` and the MPI calls can search it without a lock.
struct extents {
    struct listing *_Atomic entries;
    _Atomic size_t count;
    size_t capacity;
    // An outgrown array is kept, because a reader may still be in it.
    struct listing *arrays[8 * sizeof(size_t)];
    size_t array_count;
};

struct hls_range hls_shared_range;
struct hls_range hls_whole_range;
const struct hls_subscriber *hls_subscribers;
struct hls_subscriber hls_listeners[HLS_MOST_LISTENERS + 1];
bool hls_follows_blocks;

HLS_DEFINE_COMMON_LOCK(lock);
HLS_COMMON static struct extents shared_extents;
static struct extents private_extents;
HLS_COMMON static void *shared_objects;
static void *private_objects;

// The child has only the thread that forked, so a lock that another held would never open.
static void drop_subscribers(void) {
    hls_subscribers = NULL;
    *hls_listeners = (struct hls_subscriber){0};
}

#define LIST_LISTENERS(event)                                                              \
    do {                                                                                   \
        struct hls_subscriber *listener = hls_listeners;                                   \
        for (const struct hls_subscriber *each = hls_subscribers; each; each = each->next) \
            if (each->event)                                                               \
                listener++->event = each->event;                                           \
        assert(listener <= hls_listeners + HLS_MOST_LISTENERS);                            \
    } while (false)

void hls_subscribe(struct hls_subscriber *subscriber) {
    if (!hls_subscribers)
        pthread_atfork(NULL, NULL, drop_subscribers);
    hls_follows_blocks |= subscriber->may_follow_blocks;
    subscriber->next = hls_subscribers;
    hls_subscribers = subscriber;
    LIST_LISTENERS(writing_begins);
    LIST_LISTENERS(writing_ends);
    LIST_LISTENERS(writing_has_ended);
    LIST_LISTENERS(runtime_writes);
    LIST_LISTENERS(meeting_begins);
    LIST_LISTENERS(catch_up);
    LIST_LISTENERS(pause_begins);
    LIST_LISTENERS(pause_ends);
}

// The first subscriber from `first` on that follows the object, or NULL.
static const struct hls_subscriber *follower(const struct hls_subscriber *first,
                                             const struct hls_object *object) {
    while (first && !(first->follows && (object->type != HLS_BLOCK || first->may_follow_blocks) &&
                      first->follows(object)))
        first = first->next;
    return first;
}

// Objects that overlap are equal, so a byte finds the object that holds it.
static int compare_objects(const void *left, const void *right) {
    const struct hls_object *a = left;
    const struct hls_object *b = right;
    return (a->start >= b->start + b->size + b->slack) -
           (b->start >= a->start + a->size + a->slack);
}

// Where ranks are processes, each has private objects of its own at the same addresses.
static void *allocate_for(const void *address, size_t count, size_t size) {
    return (hls_is_shared(address) ? hls_allocate_common : hls_allocate)(count, size);
}

static void **objects_around(const void *address) {
    return hls_is_shared(address) ? &shared_objects : &private_objects;
}

static bool insert(struct hls_object *object) {
    return (hls_is_shared(object->start) ? hls_insert_common : hls_insert)(
               object, objects_around(object->start), compare_objects) == object;
}

static void append(struct extents *list, struct hls_object *extent) {
    size_t count = list->count;
    if (count == list->capacity) {
        list->capacity = 2 * count ?: FIRST_CAPACITY;
        struct listing *array = allocate_for(extent->start, list->capacity, sizeof *array);
        if (count > 0)
            memcpy(array, list->entries, count * sizeof *array);
        list->entries = list->arrays[list->array_count++] = array;
    }
    list->entries[count] = (struct listing){extent->start, extent};
    list->count = count + 1;
    if (count > 0)
        list->entries[count - 1].extent->next = extent;
}

static struct extents *extents_around(const void *address) {
    return hls_is_shared(address) ? &shared_extents : &private_extents;
}

void hls_register(struct hls_object object) {
    bool needs_lock = object.type == HLS_COPY || follower(hls_subscribers, &object);
    if (!needs_lock && object.type != HLS_EXTENT)
        return;
    HLS_OWN_BLOCKS;
    struct hls_object *kept = allocate_for(object.start, 1, sizeof *kept);
    *kept = object;
    if (!needs_lock) {
        // Extents come one at a time, and a forked child must grow its heaps without the lock.
        append(extents_around(object.start), kept);
        return;
    }
    bool is_new = true;
    pthread_mutex_lock(&lock);
    if (object.type == HLS_EXTENT)
        append(extents_around(object.start), kept);
    else // Two symbols may name one global.
        is_new = insert(kept);
    for (const struct hls_subscriber *each = hls_subscribers; (each = follower(each, kept));
         each = each->next)
        if (each->added)
            each->added(kept);
    pthread_mutex_unlock(&lock);
    if (!is_new)
        free(kept);
}

struct hls_preference *hls_unregister(struct hls_object block, bool is_resized) {
    if (!follower(hls_subscribers, &block))
        return NULL;
    HLS_OWN_BLOCKS;
    pthread_mutex_lock(&lock);
    struct hls_object *kept = hls_object_holding(block.start);
    struct hls_preference *preference = kept ? kept->preference : NULL;
    if (kept)
        tdelete(kept, objects_around(kept->start), compare_objects);
    for (const struct hls_subscriber *each = hls_subscribers; kept && (each = follower(each, kept));
         each = each->next)
        if (each->removed)
            each->removed(kept, is_resized);
    pthread_mutex_unlock(&lock);
    free(kept);
    return preference;
}

struct hls_object *hls_extent_at(const void *address) {
    const struct extents *list = extents_around(address);
    // In this order: an array holds at least the extents that were counted before it was read.
    size_t count = list->count;
    const struct listing *first = list->entries;
    while (count > 1) {
        size_t half = count / 2;
        if (first[half].start <= (const char *)address)
            first += half;
        count -= half;
    }
    return count > 0 ? first->extent : NULL;
}

struct hls_object *hls_first_shared_extent(void) {
    return shared_extents.count > 0 ? shared_extents.entries->extent : NULL;
}

void hls_lock_registry(void) {
    pthread_mutex_lock(&lock);
}

void hls_unlock_registry(void) {
    pthread_mutex_unlock(&lock);
}

struct hls_object *hls_object_holding(const void *address) {
    return hls_find(&(struct hls_object){(char *)address, .size = 1}, objects_around(address),
                    compare_objects);
}

static void (*visitor)(struct hls_object *object); // twalk passes no context.

static void visit_entry(const void *entry, VISIT order, int depth) {
    (void)depth;
    if (order == postorder || order == leaf)
        visitor(*(struct hls_object *const *)entry);
}

void hls_visit_objects(void (*visit)(struct hls_object *object)) {
    for (size_t i = 0; i < shared_extents.count; i++)
        visit(shared_extents.entries[i].extent);
    for (size_t i = 0; i < private_extents.count; i++)
        visit(private_extents.entries[i].extent);
    visitor = visit;
    twalk(shared_objects, visit_entry);
    twalk(private_objects, visit_entry);
}

struct hls_copy *hls_copy_at(const void *address) {
    pthread_mutex_lock(&lock);
    const struct hls_object *object = hls_object_holding(address);
    struct hls_copy *copy = object ? object->copy : NULL;
    pthread_mutex_unlock(&lock);
    return copy;
}

const char *hls_shared_name(const void *address) {
    pthread_mutex_lock(&lock);
    const char *name = (hls_object_holding(address) ?: hls_extent_at(address))->name;
    pthread_mutex_unlock(&lock);
    return name ?: "(between variables)";
}

int hls_sharer_count(const void *address) {
    return hls_extent_at(address)->instance->size;
}

bool hls_is_sharer(const void *address, int index) {
    const struct hls_instance *instance = hls_extent_at(address)->instance;
    return index != HLS_NO_INDEX && hls_instance_around(index, instance->scope) == instance;
}
