// SPDX-License-Identifier: LGPL-3.0-or-later
// Most programs free their blocks before they exit, so each is counted as it is freed, and a row
// sums all the blocks that its preference has ever had.
#include "runtime/report/report.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/kinds/memories.h"
#include "runtime/pages/pages.h"
#include "runtime/storage/budget.h"
#include "runtime/storage/destination.h"
#include "runtime/topology/machine.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define ROW "  %-*s  %-9s  %-10s  %-7s  %10s  "

enum {
    WIDEST_NAMES = 40 // A longer one shifts only its own row.
};

struct hls_census_row {
    const struct hls_preference *preference;
    struct hls_census_row *next;
    hwloc_nodeset_t memories; // Those of the kind, for all the owners that have it.
    bool is_unknown;
    size_t arrived;
    size_t by_memory[HLS_MOST_MEMORIES];
};

static struct hls_census_row *rows;
static struct hls_census_row **end_of_rows = &rows;

static void open_row(struct hls_object piece) {
    if (piece.preference->row)
        return;
    struct hls_census_row *row = *end_of_rows = piece.preference->row =
        hls_allocate(1, sizeof *row);
    row->preference = piece.preference;
    row->memories = hls_new_set();
    end_of_rows = &row->next;
}

static void count_piece(struct hls_object piece) {
    struct hls_census_row *row = piece.preference->row;
    const struct hls_destination *destination =
        hls_destination_for(piece.instance, piece.preference->kind);
    size_t arrived =
        hls_count_pages(piece.start, piece.size, destination->memories, row->by_memory);
    row->is_unknown |= arrived == SIZE_MAX;
    if (destination->is_missing)
        return;
    hwloc_bitmap_or(row->memories, row->memories, destination->memories);
    row->arrived += arrived;
}

// Following each block would make --report slow for every program. So only placed ones count one
// by one, and the others by their heap's extents. So do all without hls_census_start.
static bool is_counted(const struct hls_object *object) {
    if (object->type == HLS_EXTENT)
        return object->heap && (!hls_follows_blocks || !hls_heap_has_kind(object->heap));
    return object->type != HLS_BLOCK || hls_heap_has_kind(object->heap);
}

static void open_rows(struct hls_object *object) {
    hls_visit_pieces(*object, open_row);
}

static void open_rows_if_counted(struct hls_object *object) {
    if (is_counted(object))
        open_rows(object);
}

static void count(struct hls_object *object) {
    if (is_counted(object))
        hls_visit_pieces(*object, count_piece);
}

static void count_if_freed(struct hls_object *block, bool is_resized) {
    if (!is_resized)
        count(block);
}

void hls_census_start(void) {
    static struct hls_subscriber subscriber = {is_counted, open_rows, .removed = count_if_freed,
                                               .may_follow_blocks = true};
    hls_subscribe(&subscriber);
}

static void print_row(const struct hls_census_row *row, int name_width) {
    static const char *const policies[] = {"preferred", "bind", "interleave"};
    size_t found = 0;
    for (int memory = 0; memory < HLS_MOST_MEMORIES; memory++)
        found += row->by_memory[memory];
    char memories[128] = "missing";
    bool is_missing = hwloc_bitmap_iszero(row->memories);
    if (!is_missing)
        hwloc_bitmap_list_snprintf(memories, sizeof memories, row->memories);
    // The memories of a described machine are not the kernel's.
    bool compares = !row->is_unknown && (is_missing || hwloc_topology_is_thissystem(hls_machine));
    hls_kind_t kind = row->preference->kind;
    dprintf(STDERR_FILENO, ROW, name_width, row->preference->name,
            hls_kind_name(kind & HLS_KIND_MASK), policies[kind >> HLS_POLICY_SHIFT], memories,
            compares ? hls_size_text(found - row->arrived).text : "-");
    const char *separator = "";
    for (int memory = 0; memory < HLS_MOST_MEMORIES; memory++) {
        if (!row->by_memory[memory])
            continue;
        dprintf(STDERR_FILENO, "%s%s on node %d", separator,
                hls_size_text(row->by_memory[memory]).text, memory);
        separator = ", ";
    }
    dprintf(STDERR_FILENO, "%s\n",
            found             ? ""
            : row->is_unknown ? "unknown: move_pages is forbidden here"
                              : "never written");
}

void hls_print_census(void) {
    hls_lock_registry();
    if (!hls_follows_blocks)
        hls_visit_objects(open_rows_if_counted);
    hls_visit_objects(count);
    int name_width = strlen("object");
    for (const struct hls_census_row *row = rows; row; row = row->next)
        name_width = MAX(name_width, (int)strnlen(row->preference->name, WIDEST_NAMES));
    if (rows)
        dprintf(STDERR_FILENO, "%s: where the kernel has put the pages\n" ROW "found\n",
                hls_speaker, name_width, "object", "kind", "policy", "nodes", "fell back");
    for (const struct hls_census_row *row = rows; row; row = row->next)
        print_row(row, name_width);
    hls_unlock_registry();
}
