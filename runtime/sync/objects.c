// SPDX-License-Identifier: LGPL-3.0-or-later
// The lifetime of C++ objects in HLS variables.
//
// A rank *holds* an object from when it passes the definition until the point of its exit at which
// it would have destroyed its own. An object is destroyed once nobody holds it and all ranks of its
// instance are exiting, since a running rank may yet come to a function's static.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/ranks.h"
#include "runtime/storage/variables.h"
#include "runtime/sync/initialize.h"
#include "runtime/sync/sync.h"
#include "runtime/sync/team.h"
#include "runtime/sync/wait.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum stage {
    UNBUILT,
    CONSTRUCTING,
    ALIVE,
    DESTROYING,
    DESTROYED,
};

struct hls_lifetime {
    struct hls_copy *copy;
    enum stage stage;
    pthread_t destroyer;
    int destroying_process;
    int holders;
    uint64_t *first_holds; // When each member of the instance took its first, or 0.
    int builder;
    uint64_t built_at;
    void (*destructor)(void *argument);
    void *argument;
    struct hls_lifetime *older;
};

// Guards all objects and all below, but is not held while their own code runs.
HLS_DEFINE_COMMON_LOCK(lock);
HLS_COMMON static struct hls_lifetime *newest; // Of those that await or are in their destructor.
HLS_COMMON static uint64_t moments;
static bool *exiting; // By index.
static pid_t process;

void hls_objects_start(void) {
    exiting = hls_allocate_common(hls_job->node_size, sizeof *exiting);
    process = getpid();
}

static struct hls_lifetime *lock_object(const void *address) {
    struct hls_copy *copy = hls_copy_to_initialize(address);
    pthread_mutex_lock(&lock);
    if (!copy->lifetime) {
        copy->lifetime = hls_allocate_common(1, sizeof *copy->lifetime);
        copy->lifetime->copy = copy;
        copy->lifetime->first_holds =
            hls_allocate_common(copy->heap.instance->size, sizeof(uint64_t));
    }
    return copy->lifetime;
}

static uint64_t *first_hold(const struct hls_lifetime *object, int index) {
    int position = hls_attendees[index].members[object->copy->heap.instance->scope].position;
    return &object->first_holds[position];
}

static bool is_busy(const struct hls_lifetime *object) {
    // A destructor may call the function whose static it destroys.
    bool is_destroyer = object->destroying_process == hls_segment.process &&
                        pthread_equal(object->destroyer, pthread_self());
    return object->stage == CONSTRUCTING || (object->stage == DESTROYING && !is_destroyer);
}

static void explain_wait(const void *name, FILE *text) {
    fprintf(text, "the rank that constructs or destroys '%s'", (const char *)name);
}

bool hls_construct(const void *address) {
    struct hls_lifetime *object = lock_object(address);
    struct hls_wait wait = {
        .index = hls_current_index(),
        .explain = explain_wait,
        .subject = object->copy->heap.name,
    };
    while (is_busy(object)) {
        pthread_mutex_unlock(&lock);
        hls_progress(wait.index);
        hls_pause(&wait);
        pthread_mutex_lock(&lock);
    }
    enum stage found = object->stage;
    bool builds = found == UNBUILT || found == DESTROYED;
    if (builds) {
        object->stage = CONSTRUCTING;
        object->builder = wait.index;
    }
    object->holders++;
    if (!*first_hold(object, wait.index))
        *first_hold(object, wait.index) = ++moments;
    pthread_mutex_unlock(&lock);
    hls_catch_up();
    if (!builds)
        return false;
    struct hls_copy *copy = object->copy;
    hls_begin_initialization(copy);
    // An exit handler is its rank's first to use the object, and gets a new one.
    const void *image = copy->definition->descriptor->image;
    if (found == DESTROYED && image)
        memcpy(copy->start, image, copy->size);
    else if (found == DESTROYED)
        memset(copy->start, 0, copy->size);
    return true;
}

void hls_construct_done(const void *address, bool succeeded) {
    struct hls_lifetime *object = lock_object(address);
    hls_end_initialization(object->copy);
    object->stage = succeeded ? ALIVE : UNBUILT;
    object->holders -= !succeeded;
    object->built_at = ++moments;
    pthread_mutex_unlock(&lock);
    hls_ring_all(object->copy->heap.instance);
}

void hls_set_destructor(const void *address, void (*destructor)(void *), void *argument) {
    struct hls_lifetime *object = lock_object(address);
    if (!object->destructor) {
        object->destructor =
            hls_ranks_are_processes() ? hls_segment.keep_function(destructor) : destructor;
        object->argument = argument;
        object->older = newest;
        newest = object;
    }
    pthread_mutex_unlock(&lock);
}

static bool has_member(const struct hls_instance *instance, int index) {
    return hls_instance_of(index, instance->scope) == instance->number;
}

// When the builder of `object` first came to `other`, or 0.
static uint64_t builders_hold(const struct hls_lifetime *object, const struct hls_lifetime *other) {
    bool is_member = has_member(other->copy->heap.instance, object->builder);
    return is_member ? *first_hold(other, object->builder) : 0;
}

// It may even if its builder never came to `object`, since another rank can have left a pointer.
// But not if it precedes, in the program, what the builder of `object` had come to by then.
static bool may_use(const struct hls_lifetime *newer, const struct hls_lifetime *object) {
    const struct hls_instance *instance = object->copy->heap.instance;
    if (newer->copy->heap.instance->size > instance->size || !has_member(instance, newer->builder))
        return false;
    if (newer->stage == CONSTRUCTING)
        return true;
    for (const struct hls_lifetime *third = newest; third; third = third->older) {
        uint64_t held_at = builders_hold(object, third);
        if (held_at > 0 && held_at < object->built_at &&
            builders_hold(newer, third) > newer->built_at)
            return false;
    }
    return true;
}

static bool may_destroy(const struct hls_lifetime *object, int index) {
    const struct hls_instance *instance = object->copy->heap.instance;
    if (object->stage != ALIVE || object->holders > 0 || !has_member(instance, index))
        return false;
    for (int member = 0; member < instance->size; member++)
        if (!exiting[instance->members[member]])
            return false;
    for (const struct hls_lifetime *newer = newest; newer != object; newer = newer->older)
        if (may_use(newer, object))
            return false;
    return true;
}

static void destroy(struct hls_lifetime *object) {
    object->stage = DESTROYING;
    object->destroyer = pthread_self();
    object->destroying_process = hls_segment.process;
    void (*destructor)(void *) = hls_rank_kind->own_function(object->destructor);
    pthread_mutex_unlock(&lock);
    HLS_NOTIFY(writing_begins, object->copy->heap.instance);
    destructor(object->argument);
    HLS_NOTIFY(writing_ends);
    HLS_NOTIFY(writing_has_ended);
    pthread_mutex_lock(&lock);
    struct hls_lifetime **link = &newest;
    while (*link != object)
        link = &(*link)->older;
    *link = object->older;
    object->destructor = NULL;
    object->stage = DESTROYED;
    hls_ring_all(object->copy->heap.instance);
}

static void destroy_unused(int index) {
    for (struct hls_lifetime *object = newest; object;) {
        if (may_destroy(object, index)) {
            destroy(object);
            object = newest; // The list was unlocked meanwhile.
        } else {
            object = object->older;
        }
    }
}

// A forked child destroys nothing: its copy of the lock may be held for good.
void hls_release(void *address) {
    if (getpid() != process)
        return;
    lock_object(address)->holders--;
    destroy_unused(hls_current_index());
    pthread_mutex_unlock(&lock);
}

void hls_rank_exiting(int index) {
    if (getpid() != process)
        return;
    pthread_mutex_lock(&lock);
    exiting[index] = true;
    destroy_unused(index);
    pthread_mutex_unlock(&lock);
}
