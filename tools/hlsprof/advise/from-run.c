// SPDX-License-Identifier: GPL-3.0-or-later
// Advice from the misses of a recorded run, after BSC's hmem_advisor.
//
// All items start in the *home* memory: the ordinary one if it can hold them. The others are then
// filled from the cheapest down, each as a knapsack. An item is worth what it saves there over its
// best remaining alternative, so scarce memory goes to what no other would serve as well.
#include "runtime/job/memory.h"
#include "tools/hlsprof/advise/stages.h"
#include "tools/hlsprof/findings/findings.h"
#include "tools/hlsprof/report.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

// Far more than any node has, and small enough to add up.
#define LARGEST_OBJECT 1e15
#define UNSEEN_REMEDY                                                                             \
    "build all code that uses the data with 'hlscc --profile', or sample its loads with 'record " \
    "--latency' alone"

// A placement file cannot tell objects of one name apart, so they move together. One that is
// smaller than a page stays: it would take its neighbours along, and an HLS pointer its data.
static const char objects_query[] =
    "SELECT min(name), iif(total(size) >= ?1, placement, NULL),"
    "  total(max(size + ?1 - 1, 0) / ?1 * max(copies, 1)),"
    "  total(loads), total(stores), total(streamed), min(id),"
    "  iif(count(*) = 1 AND size % blocks = 0, size / blocks, 0), blocks * max(copies, 1),"
    "  iif(count(DISTINCT bits) = 1 AND count(bits) = count(*), bits, 0) "
    "FROM objects LEFT JOIN misses ON misses.object = id LEFT JOIN absences ON absences.object = "
    "id "
    "GROUP BY placement, iif(placement IS NULL, id, 0) ORDER BY min(id)";

static void add_slice(struct plan *plan, struct item slice, int64_t blocks) {
    slice.pages = pages_for(slice.stop - slice.start) * blocks;
    if (slice.start < slice.stop)
        add_item(plan, slice);
}

// The gaps between slices become items too. Returns false, having added nothing, if there are no
// slices or they pass the mean size of a block, for then the blocks' sizes differ.
static bool add_slices(struct plan *plan, struct item object, sqlite3_stmt *slice,
                       int64_t block_size, int64_t blocks) {
    int first = plan->count;
    struct item gap = object;
    gap.loads = gap.stores = 0;
    while (next_row(slice)) {
        object.start = gap.stop = number_at(slice, 0);
        object.stop = MIN(number_at(slice, 1), block_size);
        if (object.start < gap.start || object.start >= object.stop) {
            plan->count = first;
            return false;
        }
        object.loads = sqlite3_column_double(slice, 2);
        object.stores = sqlite3_column_double(slice, 3);
        add_slice(plan, gap, blocks);
        add_slice(plan, object, blocks);
        gap.start = object.stop;
    }
    gap.stop = block_size;
    if (plan->count > first)
        add_slice(plan, gap, blocks);
    return plan->count > first;
}

// Objects that are in memory, and yet had no miss, were used by code that the simulation did not
// see.
static void look_for_unseen(sqlite3 *run, const char *path) {
    sqlite3_stmt *row = prepare(
        run, "SELECT unseen_name, unseen_part, is_too_poor FROM sight WHERE unseen_part > 0");
    if (!next_row(row))
        return;
    char *cause = hls_format("%s saw no access to %.0f%% of the data that the job used, such as %s",
                             path, 100 * sqlite3_column_double(row, 1), text_at(row, 0));
    if (number_at(row, 2))
        errx(EXIT_FAILURE, "%s; " UNSEEN_REMEDY, cause);
    warnx("%s, which therefore counts as cold", cause);
    free(cause);
}

static void require_misses(sqlite3 *run, const char *path) {
    if (!select_number(run, "SELECT count(*) FROM measurements WHERE name = 'cache'"))
        errx(EXIT_FAILURE,
             "%s holds no cache misses; build with 'hlscc --profile' and use 'hlsprof record "
             "--cache', or use 'advise --static'",
             path);
    analyse_misses(run);
    if (select_number(run, "SELECT is_blind FROM sight"))
        errx(EXIT_FAILURE, "%s saw none of the program's own accesses; " UNSEEN_REMEDY, path);
    if (!select_number(run, "SELECT count(*) FROM misses"))
        errx(EXIT_FAILURE, "%s counted no miss; record a longer run, or mark a larger region",
             path);
    look_for_unseen(run, path);
}

static void read_items(struct plan *plan, const char *path) {
    sqlite3 *run = open_run(path);
    require_misses(run, path);
    if (select_number(run, "SELECT partial FROM run"))
        warnx("%s is partial, so the advice covers only the start of the run", path);
    find_stages(run);
    sqlite3_stmt *row = with(prepare(run, objects_query), "i", HLS_PAGE_SIZE);
    sqlite3_stmt *slices =
        prepare(run, "SELECT start, stop, loads, stores FROM slices WHERE object = ? ORDER BY 1");
    while (next_row(row)) {
        if (sqlite3_column_double(row, 2) * HLS_PAGE_SIZE > LARGEST_OBJECT)
            errx(EXIT_FAILURE, "%s is damaged (an impossible size); record the run again", path);
        struct item item = {
            .name = hls_format("%s", text_at(row, 0)),
            .placement = text_at(row, 1) ? hls_format("%s", text_at(row, 1)) : NULL,
            .pages = number_at(row, 2),
            .loads = sqlite3_column_double(row, 3),
            .stores = sqlite3_column_double(row, 4),
            .absences = number_at(row, 9),
        };
        item.streamed = fmin(1, sqlite3_column_double(row, 5) / (item.loads + item.stores));
        if (!item.placement || !add_slices(plan, item, with(slices, "l", number_at(row, 6)),
                                           number_at(row, 7), number_at(row, 8)))
            add_item(plan, item);
    }
    close_run(run);
}

static double cost_of(const struct item *item, const struct memory *memory) {
    double waiting = item->loads * memory->load_cost + item->stores * memory->store_cost;
    if (memory->stream_cost == 0)
        return waiting;
    return (1 - item->streamed) * waiting +
           item->streamed * (item->loads + item->stores) * memory->stream_cost;
}

static double cost_of_all(const struct plan *plan, const struct memory *memory) {
    double cost = 0;
    for (const struct item *item = plan->items; item < plan->items + plan->count; item++)
        cost += cost_of(item, memory ?: item->memory);
    return cost;
}

static int cheapest_first(const void *left, const void *right, void *plan) {
    double lead = cost_of_all(plan, left) - cost_of_all(plan, right);
    return (lead > 0) - (lead < 0);
}

// The first memory from the ordinary one down that holds everything, else the slowest.
static struct memory *choose_home(struct plan *plan, struct memory *ordinary) {
    struct memory all = {0};
    for (int i = 0; i < plan->count; i++)
        put_item(&(struct item){.pages = plan->items[i].pages, .absences = plan->items[i].absences},
                 &all);
    struct memory *home = ordinary;
    while (home->pages < all.used && home + 1 < plan->memories.list + plan->memories.count)
        home++;
    return home;
}

// With `patient`, leaves an item for a later memory that suits it better. Returns the saving that
// the search may have missed.
static double fill(struct plan *plan, struct memory *memory, struct memory *home, bool patient) {
    struct candidate *candidates = hls_allocate(plan->count, sizeof *candidates);
    const struct memory *end = plan->memories.list + plan->memories.count;
    int count = 0;
    for (int i = 0; i < plan->count; i++) {
        const struct item *item = &plan->items[i];
        if (item->memory != home || !item->placement || item->pages == 0 ||
            !has_room_for(memory, item))
            continue;
        double alternative = cost_of(item, home);
        for (const struct memory *later = memory + 1; patient && later < end; later++)
            if (item->pages <= later->pages)
                alternative = fmin(alternative, cost_of(item, later));
        double value = alternative - cost_of(item, memory);
        if (value > 0)
            candidates[count++] = (struct candidate){item->pages, value, .label = i};
    }
    double missed = fill_stages(plan, candidates, count, home, memory);
    free(candidates);
    return missed;
}

// When no memory holds everything, items must leave home even if they gain nothing by it.
static void relieve(struct plan *plan, struct memory *home) {
    for (int i = 0; i < plan->memories.count; i++) {
        struct memory *memory = &plan->memories.list[i];
        for (struct item *item = plan->items; item < plan->items + plan->count; item++)
            if (home->used > home->pages && item->memory == home && item->placement &&
                has_room_for(memory, item))
                put_item(item, memory);
    }
}

void plan_from_run(struct plan *plan, const char *path) {
    read_items(plan, path);
    struct memory *list = plan->memories.list, *end = list + plan->memories.count;
    qsort_r(list, plan->memories.count, sizeof *list, cheapest_first, plan);
    struct memory *ordinary = ordinary_memory(&plan->memories), *home = choose_home(plan, ordinary);
    for (struct item *item = plan->items; item < plan->items + plan->count; item++)
        put_item(item, item->placement ? home : ordinary);

    double before = cost_of_all(plan, NULL), missed = 0;
    // The second round is for items that waited for a memory which then had no room.
    for (int round = 0; round < (plan->memories.count > 2 ? 2 : 1); round++)
        for (struct memory *memory = list; memory < end; memory++)
            missed += memory == home ? 0 : fill(plan, memory, home, round == 0);
    relieve(plan, home);

    double after = cost_of_all(plan, NULL);
    print_line("Stall cost, estimated from the misses (in %s)", plan->memories.origin);
    print_line("  %.0f with everything in %s", before, home->name);
    print_line("  %.0f with this placement, a saving of %.1f%%", after,
               before > 0 ? 100 * (before - after) / before : 0);
    if (missed > 0)
        print_line("  The search was cut short; a full one might save %.2g%% more.",
                   100 * missed / before);
    join_slices(plan);
}
