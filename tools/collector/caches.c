// SPDX-License-Identifier: LGPL-3.0-or-later
// Each cache that hwloc shows above a rank is simulated once, and fed by all ranks under it. A
// cache is set-associative, replaces the least recently used line, allocates on a store, and sees
// only what the level before it has missed. There is no prefetching and no invalidation.
//
// Sets do not affect each other, so a sixteenth of them gives a sixteenth of the misses. Programs
// report one line of each KiB (see profile.h), and those go through caches with a sixteenth of the
// sets, in which the KiB stands for the line.
//
// Threads update a shared set without a lock. A race can lose or double a line in it, which is no
// worse than another order of the two accesses.
#include "runtime/abi.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/record/profile.h"
#include "runtime/topology/machine.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"

#include <hwloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    MOST_LEVELS = HLS_MAX_LEVEL,
    USUAL_WAYS = 16,
    LEAST_SAMPLED_SETS = 1 << 2 * HLS_PROFILE_LOT_BITS,
};

struct cache {
    hwloc_obj_t part; // Of the machine.
    struct raw_cache shape;
    size_t sets;
    _Atomic uintptr_t *lines; // Set after set, each with the most recent first.
    struct cache *next;
};

// From the core outwards, ending with NULL.
struct path {
    struct cache *levels[MOST_LEVELS + 1];
};

static struct cache *caches;
static struct path *paths;
static unsigned line_shift;

static struct cache *join_cache(hwloc_obj_t part, int level, size_t size, int ways) {
    struct cache *cache = caches;
    while (cache && (cache->part != part || cache->shape.level != level))
        cache = cache->next;
    if (!cache) {
        cache = hls_allocate(1, sizeof *cache);
        *cache =
            (struct cache){part, {size, level, ways > 0 ? ways : USUAL_WAYS, 0}, .next = caches};
        caches = cache;
    }
    cache->shape.ranks++;
    return cache;
}

// --cache-size leaves the first level, if that is smaller, and puts one cache where the last was.
static struct cache *find_path(int index) {
    struct cache **levels = paths[index].levels;
    int count = 0;
    hwloc_obj_t part = hls_seats[index].home, last = NULL;
    for (; part->parent; part = part->parent) {
        if (!hwloc_obj_type_is_dcache(part->type) || part->attr->cache.size == 0)
            continue;
        const struct hwloc_cache_attr_s *real = &part->attr->cache;
        last = part;
        if (!request.cache_size || (real->depth == 1 && real->size < request.cache_size))
            levels[count++] = join_cache(part, (int)real->depth, real->size, real->associativity);
    }
    if (request.cache_size)
        return levels[count] = join_cache(last ?: part, count + 1, request.cache_size, USUAL_WAYS);
    if (count == 0)
        hls_stop(EXIT_FAILURE, "hwloc shows no cache to simulate; give hlsprof --cache-size");
    return levels[count - 1];
}

static size_t sets_of(const struct cache *cache, unsigned shift) {
    return MAX((cache->shape.size >> shift) / cache->shape.ways, 1);
}

void start_caches(void) {
    paths = hls_allocate(hls_job->node_size, sizeof *paths);
    bool is_sampled = !request.all_sets;
    for (int index = 0; index < hls_job->node_size; index++)
        is_sampled &= sets_of(find_path(index), HLS_PROFILE_LINE_BITS) >= LEAST_SAMPLED_SETS;
    line_shift = HLS_PROFILE_LINE_BITS + (is_sampled ? HLS_PROFILE_LOT_BITS : 0);
    node->sets_per_sample = 1 << (line_shift - HLS_PROFILE_LINE_BITS);
    hls_profile_limit = is_sampled ? 1 : HLS_PROFILE_LOT_MASK + 1;
    for (struct cache *cache = caches; cache; cache = cache->next) {
        cache->sets = sets_of(cache, line_shift);
        cache->lines = hls_allocate_apart(cache->sets * cache->shape.ways, sizeof *cache->lines);
    }
    for (struct cache **level = paths[0].levels; *level; level++)
        append_entry(RAW_CACHE, &(*level)->shape, sizeof(struct raw_cache), NULL);
}

// Moves the line to the front of its set, and returns whether it was there.
static bool touch(const struct cache *cache, uintptr_t line) {
    size_t number = powerof2(cache->sets) ? line & (cache->sets - 1) : line % cache->sets;
    int ways = cache->shape.ways;
    _Atomic uintptr_t *set = &cache->lines[number * ways];
    uintptr_t carried = line;
    for (int way = 0; way < ways; way++) {
        uintptr_t present = atomic_load_explicit(&set[way], memory_order_relaxed);
        if (present != carried)
            atomic_store_explicit(&set[way], carried, memory_order_relaxed);
        if (present == line)
            return true;
        carried = present;
    }
    return false;
}

bool misses_all_caches(int index, uintptr_t address) {
    for (struct cache **level = paths[index].levels; *level; level++)
        if (touch(*level, address >> line_shift))
            return false;
    return true;
}
