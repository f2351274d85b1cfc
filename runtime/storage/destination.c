// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/storage/destination.h"

#include "runtime/job/memory.h"
#include "runtime/job/tree.h"
#include "runtime/kinds/memories.h"
#include "runtime/topology/machine.h"

#include <pthread.h>

// A rank may have been given processors beyond its instance, and they do not count.
static hwloc_cpuset_t processors_of(const struct hls_instance *instance) {
    hwloc_cpuset_t processors = hls_new_set();
    for (int i = 0; i < instance->size; i++)
        hwloc_bitmap_or(processors, processors, hls_seats[instance->members[i]].processors);
    hwloc_obj_t part = hls_part_of(hls_seats[instance->members[0]].home, instance->scope);
    for (hwloc_obj_t thread = NULL;
         (thread = hwloc_get_next_obj_by_type(hls_machine, HWLOC_OBJ_PU, thread));)
        if (hls_part_of(thread, instance->scope) != part)
            hwloc_bitmap_clr(processors, thread->os_index);
    return processors;
}

static struct hls_destination *choose_memories(const struct hls_instance *instance,
                                               hls_kind_t kind) {
    struct hls_destination *destination = hls_allocate(1, sizeof *destination);
    *destination = (struct hls_destination){instance, kind, .memories = hls_new_set()};
    hwloc_cpuset_t processors = processors_of(instance);
    destination->is_missing =
        !hls_memories_of_kind(processors, kind & HLS_KIND_MASK, destination->memories);
    if (kind & HLS_POLICY_INTERLEAVE) {
        hwloc_nodeset_t ordinary = hls_new_set();
        hls_memories_of_kind(processors, HLS_KIND_DEFAULT, ordinary);
        hwloc_bitmap_or(destination->memories, destination->memories, ordinary);
        hwloc_bitmap_free(ordinary);
    }
    hwloc_bitmap_free(processors);
    // A private page is best in the memory that is nearest to the thread that touches it.
    destination->is_interleaved = hwloc_bitmap_weight(destination->memories) > 1 &&
                                  (kind & HLS_POLICY_INTERLEAVE || instance->number != HLS_PRIVATE);
    return destination;
}

static int compare_destinations(const void *left, const void *right) {
    const struct hls_destination *a = left;
    const struct hls_destination *b = right;
    return HLS_COMPARE((uintptr_t)a->instance, (uintptr_t)b->instance)
               ?: HLS_COMPARE(a->kind, b->kind);
}

const struct hls_destination *hls_destination_for(const struct hls_instance *instance,
                                                  hls_kind_t kind) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *destinations;
    HLS_OWN_BLOCKS;
    pthread_mutex_lock(&lock);
    struct hls_destination wanted = {.instance = instance, .kind = kind};
    const struct hls_destination *destination =
        hls_find(&wanted, &destinations, compare_destinations);
    if (!destination)
        destination =
            hls_insert(choose_memories(instance, kind), &destinations, compare_destinations);
    pthread_mutex_unlock(&lock);
    return destination;
}
