// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/layout.h"

#include "runtime/job/job.h"
#include "runtime/record/views.h"
#include "runtime/registry/shared.h"
#include "runtime/topology/topology.h"
#include "tools/collector/log.h"
#include "tools/collector/owners.h"

#include <numaif.h>
#include <stddef.h>

enum {
    ASKED_PAGES = 64,
    FIRST_BLOCKS = 256 // Of an object.
};

static void record_memory(const struct hls_memory_view *view) {
    int numa = view->nearest == HLS_NO_INDEX ? -1 : hls_instance_of(view->nearest, HLS_SCOPE_NUMA);
    append_record(RAW_MEMORY, &(struct raw_memory){view->size, view->node, numa},
                  offsetof(struct raw_memory, kind), view->kind ?: "");
}

void record_machine(void) {
    if (hls_job->first_rank != 0)
        return;
    for (int index = 0; index < hls_job->node_size; index++) {
        struct raw_seat seat = {index, hls_instance_of(index, HLS_SCOPE_NUMA),
                                hls_instance_of(index, HLS_SCOPE_LAST_CACHE),
                                hls_instance_of(index, HLS_SCOPE_CORE)};
        append_record(RAW_SEAT, &seat, sizeof seat, NULL);
    }
    hls_visit_memories(record_memory);
}

// The offsets follow the golden ratio, since even steps could all hit one node of an interleaving.
static bool ask_kernel(const struct block *block, int nodes[ASKED_PAGES]) {
    void *pages[ASKED_PAGES];
    for (uint64_t i = 0; i < ASKED_PAGES; i++)
        pages[i] = (char *)block->start +
                   ((unsigned __int128)(i * 0x9e3779b97f4a7c15) * block->size >> 64);
    return move_pages(0, ASKED_PAGES, pages, NULL, nodes, 0) == 0;
}

void record_residence(const struct ledger *ledger, const struct block *block) {
    int nodes[ASKED_PAGES];
    if (hls_job->first_rank != 0 || block->size < LEAST_SLICED || block->ordinal >= FIRST_BLOCKS ||
        !ask_kernel(block, nodes))
        return;
    const struct hls_instance *instance =
        hls_is_shared((void *)block->start) ? hls_view_instance((void *)block->start) : NULL;
    for (int i = 0; i < ASKED_PAGES; i++) {
        struct raw_residence record = {block->object->key, 0, nodes[i],
                                       instance ? instance->members[0] : ledger->index};
        if (record.memory < 0) // The page is untouched, or counted already.
            continue;
        for (int k = i; k < ASKED_PAGES; k++) {
            if (nodes[k] == record.memory) {
                record.bytes += block->size / ASKED_PAGES;
                nodes[k] = -1;
            }
        }
        append_record(RAW_RESIDENCE, &record, offsetof(struct raw_residence, scope),
                      instance ? hls_scope_name(instance->scope) : "");
    }
}

static void add_variable(uintptr_t start) {
    struct ledger *ledger = ledger_holding(start, hls_view_instance((void *)start)->members[0]);
    pthread_mutex_lock(&ledger->lock);
    find_block(ledger, start);
    pthread_mutex_unlock(&ledger->lock);
}

static void record_block(const struct block *block, void *ledger) {
    record_residence(ledger, block);
}

void record_last_residences(void) {
    hls_visit_variables(add_variable);
    for (int index = 0; index <= hls_job->node_size; index++) {
        struct ledger *ledger = ledger_at(index);
        pthread_mutex_lock(&ledger->lock);
        if (ledger->index != HLS_NO_INDEX)
            add_globals(ledger);
        visit_live_blocks(ledger, record_block, ledger);
        pthread_mutex_unlock(&ledger->lock);
    }
}
