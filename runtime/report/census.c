// SPDX-License-Identifier: LGPL-3.0-or-later
// Most programs free their blocks before they exit, so each is counted as it is freed, and a row
// sums all the blocks that its preference has ever had.
#include "runtime/report/census.h"

#include "runtime/job/memory.h"
#include "runtime/kinds/memories.h"
#include "runtime/registry/tree.h"
#include "runtime/storage/budget.h"
#include "runtime/storage/destination.h"
#include "runtime/storage/heap.h"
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
    const struct hls_preference *preference;
    struct hls_tally *next;
    hwloc_nodeset_t memories; // Those of the kind, for all the owners that have it.
    bool is_unknown;
    size_t arrived;
    size_t by_memory[HLS_MOST_MEMORIES];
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
    if (piece.preference->tally)
        return;
    struct hls_tally *tally = *end_of_tallies = piece.preference->tally =
        hls_allocate(1, sizeof *tally);
    tally->preference = piece.preference;
    tally->memories = hls_new_set();
    end_of_tallies = &tally->next;
}

static void count_piece(struct hls_piece piece) {
    struct hls_tally *tally = piece.preference->tally;
    const struct hls_destination *destination =
        hls_destination_for(piece.instance, piece.preference->kind);
    size_t arrived = hls_count_pages(destination, piece.start, piece.size, tally->by_memory);
    tally->is_unknown |= arrived == SIZE_MAX;
    if (destination->is_missing)
        return;
    hwloc_bitmap_or(tally->memories, tally->memories, destination->memories);
    tally->arrived += arrived;
}

void hls_census_add(struct hls_piece object) {
    if (!hls_takes_census)
        return;
    HLS_OWN_BLOCKS;
    struct hls_piece *kept = hls_allocate(1, sizeof *kept);
    *kept = object;
    pthread_mutex_lock(&lock);
    hls_visit_pieces(object, open_tally);
    // Two symbols may name one variable.
    if (hls_insert(kept, &objects, compare_starts) != kept)
        free(kept);
    pthread_mutex_unlock(&lock);
}

struct hls_preference *hls_census_remove(void *start, bool counts) {
    if (!hls_takes_census)
        return NULL;
    HLS_OWN_BLOCKS;
    pthread_mutex_lock(&lock);
    struct hls_piece *object =
        hls_find(&(struct hls_piece){.start = start}, &objects, compare_starts);
    struct hls_preference *preference = object ? object->preference : NULL;
    if (object) {
        tdelete(object, &objects, compare_starts);
        if (counts)
            hls_visit_pieces(*object, count_piece);
    }
    pthread_mutex_unlock(&lock);
    free(object);
    return preference;
}

static void count_survivor(void *object) {
    hls_visit_pieces(*(struct hls_piece *)object, count_piece);
    free(object);
}

static void print_tally(const struct hls_tally *tally, int name_width) {
    static const char *const policies[] = {"preferred", "bind", "interleave"};
    size_t found = 0;
    for (int memory = 0; memory < HLS_MOST_MEMORIES; memory++)
        found += tally->by_memory[memory];
    char memories[128] = "missing";
    bool is_missing = hwloc_bitmap_iszero(tally->memories);
    if (!is_missing)
        hwloc_bitmap_list_snprintf(memories, sizeof memories, tally->memories);
    // The memories of a described machine are not the kernel's.
    bool compares = !tally->is_unknown && (is_missing || hwloc_topology_is_thissystem(hls_machine));
    hls_kind_t kind = tally->preference->kind;
    dprintf(STDERR_FILENO, ROW, name_width, tally->preference->name,
            hls_kind_name(kind & HLS_KIND_MASK), policies[kind >> HLS_POLICY_SHIFT], memories,
            compares ? hls_size_text(found - tally->arrived).text : "-");
    const char *separator = "";
    for (int memory = 0; memory < HLS_MOST_MEMORIES; memory++) {
        if (!tally->by_memory[memory])
            continue;
        dprintf(STDERR_FILENO, "%s%s on node %d", separator,
                hls_size_text(tally->by_memory[memory]).text, memory);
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
        name_width = MAX(name_width, (int)strnlen(tally->preference->name, WIDEST_NAMES));
    if (tallies)
        dprintf(STDERR_FILENO, "hlsrun: where the kernel has put the pages\n" ROW "found\n",
                name_width, "object", "kind", "policy", "nodes", "fell back");
    for (const struct hls_tally *tally = tallies; tally; tally = tally->next)
        print_tally(tally, name_width);
    pthread_mutex_unlock(&lock);
}
