// SPDX-License-Identifier: LGPL-3.0-or-later
// What each scope means in hwloc's tree.
//
// Memory hangs beside the tree: memories, which hwloc calls NUMA nodes, are attached to the object
// whose processors they are local to. A *domain* is such an object that is the nearest one for some
// processor. So HBM beside the DRAM, or NVM attached further up, makes no domain of its own.
#include "runtime/topology/machine.h"
#include "runtime/topology/topology.h"

#include <stdint.h>

static const char *const scope_names[] = {
    [HLS_SCOPE_NODE] = "node",
    [HLS_SCOPE_SOCKET] = "socket",
    [HLS_SCOPE_CORE] = "core",
    [HLS_SCOPE_LAST_CACHE] = "cache level(llc)",
    [HLS_SCOPE_CACHE] = "cache level(1)",
    "cache level(2)",
    "cache level(3)",
    "cache level(4)",
    "cache level(5)",
    [HLS_SCOPE_NUMA] = "numa",
    "numa level(2)",
    "numa level(3)",
    "numa level(4)",
    "numa level(5)",
    [HLS_SCOPE_HWTHREAD] = "hwthread",
};

const char *hls_scope_name(unsigned scope) {
    return scope <= HLS_SCOPE_HWTHREAD ? scope_names[scope] : "unknown";
}

// Memory-side caches, which could come between a memory and this object, are not loaded.
static hwloc_obj_t owner_of_some_memory(hwloc_const_cpuset_t processors) {
    hwloc_obj_t memory = hwloc_get_next_obj_covering_cpuset_by_type(hls_machine, processors,
                                                                    HWLOC_OBJ_NUMANODE, NULL);
    return memory ? memory->parent : NULL;
}

static hwloc_obj_t domain_of(hwloc_obj_t thread) {
    for (hwloc_obj_t part = thread; part; part = part->parent)
        if (part->memory_arity > 0)
            return part;
    // Without local memory, it borrows that of its closest relative.
    for (hwloc_obj_t part = thread; part; part = part->parent) {
        hwloc_obj_t owner = owner_of_some_memory(part->cpuset);
        if (owner)
            return owner;
    }
    return hwloc_get_obj_by_type(hls_machine, HWLOC_OBJ_NUMANODE, 0)->parent;
}

// An object's `userdata` counts the domains in it.
static uintptr_t domains_in(hwloc_obj_t part) {
    return (uintptr_t)part->userdata;
}

void hls_find_domains(void) {
    hwloc_bitmap_t seen = hwloc_bitmap_alloc();
    hwloc_obj_t thread = NULL;
    while ((thread = hwloc_get_next_obj_by_type(hls_machine, HWLOC_OBJ_PU, thread))) {
        hwloc_obj_t domain = domain_of(thread);
        unsigned number = domain->memory_first_child->logical_index;
        if (hwloc_bitmap_isset(seen, number))
            continue;
        hwloc_bitmap_set(seen, number);
        for (hwloc_obj_t part = domain; part; part = part->parent)
            part->userdata = (void *)(domains_in(part) + 1);
    }
    hwloc_bitmap_free(seen);
}

static hwloc_obj_t numa_part(hwloc_obj_t thread, unsigned level) {
    hwloc_obj_t part = domain_of(thread);
    for (; level > 1; level--) {
        uintptr_t narrower = domains_in(part);
        while (part->parent && domains_in(part) == narrower)
            part = part->parent;
    }
    return part;
}

static hwloc_obj_t socket_of(hwloc_obj_t thread) {
    return hwloc_get_ancestor_obj_by_type(hls_machine, HWLOC_OBJ_PACKAGE, thread)
               ?: hwloc_get_root_obj(hls_machine);
}

static hwloc_obj_t cache_of(hwloc_obj_t thread, unsigned level) {
    for (hwloc_obj_t part = thread->parent; part; part = part->parent)
        if (hwloc_obj_type_is_dcache(part->type) && part->attr->cache.depth >= level)
            return part;
    return socket_of(thread);
}

static hwloc_obj_t last_cache_of(hwloc_obj_t thread) {
    hwloc_obj_t last = NULL;
    for (hwloc_obj_t part = thread->parent; part; part = part->parent)
        if (hwloc_obj_type_is_dcache(part->type))
            last = part;
    return last ?: socket_of(thread);
}

hwloc_obj_t hls_part_of(hwloc_obj_t thread, unsigned scope) {
    switch (scope) {
    case HLS_SCOPE_NODE:
        return hwloc_get_root_obj(hls_machine);
    case HLS_SCOPE_SOCKET:
        return socket_of(thread);
    case HLS_SCOPE_CORE:
        return hwloc_get_ancestor_obj_by_type(hls_machine, HWLOC_OBJ_CORE, thread) ?: thread;
    case HLS_SCOPE_LAST_CACHE:
        return last_cache_of(thread);
    case HLS_SCOPE_HWTHREAD:
        return thread;
    default:
        return scope < HLS_SCOPE_NUMA ? cache_of(thread, scope - HLS_SCOPE_CACHE + 1)
                                      : numa_part(thread, scope - HLS_SCOPE_NUMA + 1);
    }
}
