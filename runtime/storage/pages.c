// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/storage/pages.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/kinds/nodes.h"
#include "runtime/storage/heap.h"
#include "runtime/storage/tree.h"
#include "runtime/topology/machine.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    PAGES_PER_QUESTION = 256
};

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

static struct hls_memory *choose_nodes(const struct hls_instance *instance, hls_kind_t kind) {
    struct hls_memory *memory = hls_allocate(1, sizeof *memory);
    *memory = (struct hls_memory){instance, kind, .nodes = hls_new_set()};
    hwloc_cpuset_t processors = processors_of(instance);
    memory->is_missing = !hls_nodes_of_kind(processors, kind & HLS_KIND_MASK, memory->nodes);
    if (kind & HLS_POLICY_INTERLEAVE) {
        hwloc_nodeset_t ordinary = hls_new_set();
        hls_nodes_of_kind(processors, HLS_KIND_DEFAULT, ordinary);
        hwloc_bitmap_or(memory->nodes, memory->nodes, ordinary);
        hwloc_bitmap_free(ordinary);
    }
    hwloc_bitmap_free(processors);
    // A private page is best on the one of its nodes that is nearest to the thread that touches it.
    memory->is_interleaved = hwloc_bitmap_weight(memory->nodes) > 1 &&
                             (kind & HLS_POLICY_INTERLEAVE || instance->number != HLS_PRIVATE);
    return memory;
}

static int compare_memories(const void *left, const void *right) {
    const struct hls_memory *a = left;
    const struct hls_memory *b = right;
    return HLS_COMPARE((uintptr_t)a->instance, (uintptr_t)b->instance)
               ?: HLS_COMPARE(a->kind, b->kind);
}

const struct hls_memory *hls_memory_for(const struct hls_instance *instance, hls_kind_t kind) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *memories;
    struct hls_heap *heap = hls_enter_allocator();
    pthread_mutex_lock(&lock);
    struct hls_memory wanted = {.instance = instance, .kind = kind};
    const struct hls_memory *memory = hls_find(&wanted, &memories, compare_memories);
    if (!memory)
        memory = hls_insert(choose_nodes(instance, kind), &memories, compare_memories);
    pthread_mutex_unlock(&lock);
    hls_leave_allocator(heap);
    return memory;
}

bool hls_has_choice(void) {
    return hwloc_topology_is_thissystem(hls_machine) &&
           hwloc_bitmap_weight(hwloc_topology_get_complete_nodeset(hls_machine)) > 1;
}

void hls_set_pages(const struct hls_memory *memory, char *start, size_t size, int flags) {
    bool interleaves = memory->is_interleaved && !(flags & HWLOC_MEMBIND_STRICT);
    // Where the call is forbidden, pages go where they are first touched, and --report says so.
    int status = hwloc_set_area_membind(hls_machine, start, size, memory->nodes,
                                        interleaves ? HWLOC_MEMBIND_INTERLEAVE : HWLOC_MEMBIND_BIND,
                                        flags | HWLOC_MEMBIND_BYNODESET);
    if (status != 0 && errno == ENOMEM && !(flags & HWLOC_MEMBIND_STRICT))
        hls_stop(EXIT_FAILURE, "placement has cut memory into too many pieces; place whole blocks "
                               "instead of byte ranges, or raise vm.max_map_count");
}

size_t hls_count_pages(const struct hls_memory *memory, char *start, size_t size, size_t *by_node) {
    size_t page = getpagesize();
    size_t arrived = 0;
    for (char *end = start + size; start < end;) {
        char *bounds[PAGES_PER_QUESTION + 1] = {start};
        int nodes[PAGES_PER_QUESTION];
        long count = 0;
        for (; count < PAGES_PER_QUESTION && start < end; bounds[++count] = start)
            start = MIN(start + page - (uintptr_t)start % page, end);
        // Given no targets it only asks. libnuma's wrapper would make every job load that library.
        if (syscall(SYS_move_pages, 0, count, bounds, NULL, nodes, 0) != 0)
            return SIZE_MAX;
        for (long i = 0; i < count; i++) {
            if (nodes[i] < 0)
                continue;
            size_t bytes = bounds[i + 1] - bounds[i];
            arrived += hwloc_bitmap_isset(memory->nodes, nodes[i]) ? bytes : 0;
            if (by_node)
                by_node[nodes[i]] += bytes;
        }
    }
    return arrived;
}
