// SPDX-License-Identifier: LGPL-3.0-or-later
// The shape of the job's first node, and where its large blocks are.
#include "runtime/job/job.h"
#include "runtime/kinds/memories.h"
#include "runtime/storage/variables.h"
#include "runtime/topology/machine.h"
#include "runtime/topology/topology.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"
#include "tools/collector/owners.h"

#include <numaif.h>
#include <stddef.h>

enum {
    ASKED_PAGES = 64,
    FIRST_BLOCKS = 256 // Of an object.
};

// Returns "" if it serves none.
static const char *first_kind_of(hwloc_obj_t memory) {
    hwloc_nodeset_t memories = hls_new_set();
    enum hls_kind kind = HLS_KIND_DEFAULT;
    while (kind <= HLS_KIND_LARGE_CAP &&
           !(hls_memories_of_kind(hwloc_get_root_obj(hls_machine)->cpuset, kind, memories) &&
             hwloc_bitmap_isset(memories, memory->os_index)))
        kind++;
    hwloc_bitmap_free(memories);
    return kind <= HLS_KIND_LARGE_CAP ? hls_kind_name(kind) : "";
}

// It belongs to the domain of the first rank to which it is local.
static void log_memory(hwloc_obj_t memory) {
    int domain = -1;
    for (int index = 0; index < hls_job->node_size && domain < 0; index++)
        if (hwloc_bitmap_isset(hls_seats[index].home->nodeset, memory->os_index))
            domain = hls_instance_of(index, HLS_SCOPE_NUMA);
    struct raw_memory entry = {memory->attr->numanode.local_memory, (int)memory->os_index, domain};
    append_entry(RAW_MEMORY, &entry, offsetof(struct raw_memory, kind), first_kind_of(memory));
}

void log_machine(void) {
    if (hls_job->first_rank != 0)
        return;
    for (int index = 0; index < hls_job->node_size; index++) {
        struct raw_seat seat = {index, hls_instance_of(index, HLS_SCOPE_NUMA),
                                hls_instance_of(index, HLS_SCOPE_LAST_CACHE),
                                hls_instance_of(index, HLS_SCOPE_CORE)};
        append_entry(RAW_SEAT, &seat, sizeof seat, NULL);
    }
    hwloc_obj_t memory = NULL;
    while ((memory = hwloc_get_next_obj_by_type(hls_machine, HWLOC_OBJ_NUMANODE, memory)))
        log_memory(memory);
}

// Offsets follow the golden ratio, since even steps could all hit one memory of an interleaving.
static bool ask_kernel(const struct block *block, int memories[ASKED_PAGES]) {
    void *pages[ASKED_PAGES];
    for (uint64_t i = 0; i < ASKED_PAGES; i++)
        pages[i] = (char *)block->start +
                   ((unsigned __int128)(i * 0x9e3779b97f4a7c15) * block->size >> 64);
    return move_pages(0, ASKED_PAGES, pages, NULL, memories, 0) == 0;
}

void log_residence(const struct ledger *ledger, const struct block *block) {
    int memories[ASKED_PAGES];
    if (hls_job->first_rank != 0 || block->size < LEAST_SLICED || block->ordinal >= FIRST_BLOCKS ||
        !ask_kernel(block, memories))
        return;
    const struct hls_instance *instance =
        hls_is_shared((void *)block->start) ? hls_extent_at((void *)block->start)->instance : NULL;
    for (int i = 0; i < ASKED_PAGES; i++) {
        struct raw_residence entry = {block->object->key, 0, memories[i],
                                      instance ? instance->members[0] : ledger->index};
        if (entry.memory < 0) // The page is untouched, or counted already.
            continue;
        for (int k = i; k < ASKED_PAGES; k++) {
            if (memories[k] == entry.memory) {
                entry.bytes += block->size / ASKED_PAGES;
                memories[k] = -1;
            }
        }
        append_entry(RAW_RESIDENCE, &entry, offsetof(struct raw_residence, scope),
                     instance ? hls_scope_name(instance->scope) : "");
    }
}

static void add_copy(const struct hls_copy *copy) {
    uintptr_t start = (uintptr_t)copy->start;
    struct ledger *ledger = ledger_holding(start, copy->heap.instance->members[0]);
    pthread_mutex_lock(&ledger->lock);
    find_block(ledger, start);
    pthread_mutex_unlock(&ledger->lock);
}

static void log_block(const struct block *block, void *ledger) {
    log_residence(ledger, block);
}

void log_last_residences(void) {
    for (const struct hls_definition *each = hls_definitions; each; each = each->next)
        for (int i = 0; i < hls_instance_count(each->descriptor->scope); i++)
            if (each->copies[i].start)
                add_copy(&each->copies[i]);
    for (int index = 0; index <= hls_job->node_size; index++) {
        struct ledger *ledger = ledger_at(index);
        pthread_mutex_lock(&ledger->lock);
        if (ledger->index != HLS_NO_INDEX)
            add_globals(ledger);
        visit_live_blocks(ledger, log_block, ledger);
        pthread_mutex_unlock(&ledger->lock);
    }
}
