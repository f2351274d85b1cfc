// SPDX-License-Identifier: LGPL-3.0-or-later
// Most programs free their blocks before they exit, so each is counted as it is freed, and a row
// sums all the blocks that its wish has ever had.
#include "runtime/storage/census.h"

#include "runtime/job/memory.h"
#include "runtime/kinds/nodes.h"
#include "runtime/storage/budget.h"
#include "runtime/storage/heap.h"
#include "runtime/storage/pages.h"
#include "runtime/storage/tree.h"
#include "runtime/topology/machine.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define ROW "  %-*s  %-9s  %-10s  %-7s  %10s  "

enum {
    WIDEST_NAMES = 40 // A longer one shifts only its own row.
};

struct hls_tally {
    const struct hls_wish *wish;
    struct hls_tally *next;
    hwloc_nodeset_t nodes; // Those of the kind, for all the owners that have it.
    bool is_unknown;
    size_t arrived;
    size_t by_node[HLS_MOST_NODES];
};

bool hls_takes_census;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *objects;
static struct hls_tally *tallies;
static struct hls_tally **end_of_tallies = &tallies;

static int compare_starts(const void *left, const void *right) {
    const struct hls_piece *a = left;
    const struct hls_piece *b = right;
    return HLS_COMPARE(a->start, b->start);
}

static void open_tally(struct hls_piece piece) {
    if (piece.wish->tally)
        return;
    struct hls_tally *tally = *end_of_tallies = piece.wish->tally = hls_allocate(1, sizeof *tally);
    tally->wish = piece.wish;
    tally->nodes = hls_new_set();
    end_of_tallies = &tally->next;
}

static void count_piece(struct hls_piece piece) {
    struct hls_tally *tally = piece.wish->tally;
    const struct hls_memory *memory = hls_memory_for(piece.instance, piece.wish->kind);
    size_t arrived = hls_count_pages(memory, piece.start, piece.size, tally->by_node);
    tally->is_unknown |= arrived == SIZE_MAX;
    if (memory->is_missing)
        return;
    hwloc_bitmap_or(tally->nodes, tally->nodes, memory->nodes);
    tally->arrived += arrived;
}

void hls_census_add(struct hls_piece object) {
    if (!hls_takes_census)
        return;
    struct hls_heap *heap = hls_enter_allocator();
    struct hls_piece *kept = hls_allocate(1, sizeof *kept);
    *kept = object;
    pthread_mutex_lock(&lock);
    hls_visit_pieces(object, open_tally);
    // Two symbols may name one variable.
    if (hls_insert(kept, &objects, compare_starts) != kept)
        free(kept);
    pthread_mutex_unlock(&lock);
    hls_leave_allocator(heap);
}

struct hls_wish *hls_census_remove(void *start, bool counts) {
    if (!hls_takes_census)
        return NULL;
    struct hls_heap *heap = hls_enter_allocator();
    pthread_mutex_lock(&lock);
    struct hls_piece *object =
        hls_find(&(struct hls_piece){.start = start}, &objects, compare_starts);
    struct hls_wish *wish = object ? object->wish : NULL;
    if (object) {
        tdelete(object, &objects, compare_starts);
        if (counts)
            hls_visit_pieces(*object, count_piece);
    }
    pthread_mutex_unlock(&lock);
    free(object);
    hls_leave_allocator(heap);
    return wish;
}

static void count_survivor(void *object) {
    hls_visit_pieces(*(struct hls_piece *)object, count_piece);
    free(object);
}

static void print_tally(const struct hls_tally *tally, int name_width) {
    static const char *const policies[] = {"preferred", "bind", "interleave"};
    size_t found = 0;
    for (int node = 0; node < HLS_MOST_NODES; node++)
        found += tally->by_node[node];
    char nodes[128] = "missing";
    bool is_missing = hwloc_bitmap_iszero(tally->nodes);
    if (!is_missing)
        hwloc_bitmap_list_snprintf(nodes, sizeof nodes, tally->nodes);
    // The nodes of a described machine are not the kernel's.
    bool compares = !tally->is_unknown && (is_missing || hwloc_topology_is_thissystem(hls_machine));
    hls_kind_t kind = tally->wish->kind;
    dprintf(STDERR_FILENO, ROW, name_width, tally->wish->name, hls_kind_name(kind & HLS_KIND_MASK),
            policies[kind >> HLS_POLICY_SHIFT], nodes,
            compares ? hls_size_text(found - tally->arrived).text : "-");
    const char *separator = "";
    for (int node = 0; node < HLS_MOST_NODES; node++) {
        if (!tally->by_node[node])
            continue;
        dprintf(STDERR_FILENO, "%s%s on node %d", separator,
                hls_size_text(tally->by_node[node]).text, node);
        separator = ", ";
    }
    dprintf(STDERR_FILENO, "%s\n",
            found               ? ""
            : tally->is_unknown ? "unknown: move_pages is forbidden here"
                                : "never written");
}

void hls_print_census(void) {
    pthread_mutex_lock(&lock);
    tdestroy(objects, count_survivor);
    objects = NULL;
    int name_width = strlen("object");
    for (const struct hls_tally *tally = tallies; tally; tally = tally->next)
        name_width = MAX(name_width, (int)strnlen(tally->wish->name, WIDEST_NAMES));
    if (tallies)
        dprintf(STDERR_FILENO, "hlsrun: where the kernel has put the pages\n" ROW "found\n",
                name_width, "object", "kind", "policy", "nodes", "fell back");
    for (const struct hls_tally *tally = tallies; tally; tally = tally->next)
        print_tally(tally, name_width);
    pthread_mutex_unlock(&lock);
}
