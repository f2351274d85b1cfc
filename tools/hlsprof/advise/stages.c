// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/advise/stages.h"

#include <stdlib.h>
#include <sys/param.h>

// A stage ends at the first death after a birth. The 64 bits are shared out among the stages.
static const char stages[] =
    "CREATE TEMP TABLE absences AS "
    "WITH events AS ("
    "  SELECT object, born AS time, 0 AS is_death FROM lifetimes"
    "  UNION ALL SELECT object, max(born, ifnull(died, 1e99)), 1 FROM lifetimes),"
    "ends AS ("
    "  SELECT *, is_death AND NOT lag(is_death) OVER (ORDER BY time, is_death, object) AS is_end"
    "  FROM events),"
    "numbered AS ("
    "  SELECT object, sum(is_end) OVER (ORDER BY time, is_death, object) - is_death AS stage,"
    "    sum(is_end) OVER () AS stages FROM ends) "
    "SELECT object, ~(-1 << min(stage) * 64 / stages)"
    "  | (-1 << max((max(stage) + 1) * 64 / stages, max(stage) * 64 / stages + 1)) AS bits "
    "FROM numbered GROUP BY object;"
    "CREATE INDEX temp.absences_by_object ON absences (object)";

void find_stages(sqlite3 *run) {
    execute(run, stages);
}

static double density_over_time(const struct plan *plan, const struct candidate *candidate) {
    int length = __builtin_popcountll(~plan->items[candidate->label].absences);
    return candidate->value / (double)candidate->weight / length;
}

static int densest_over_time_first(const void *left, const void *right, void *plan) {
    const struct candidate *a = left, *b = right;
    double lead = density_over_time(plan, a) - density_over_time(plan, b);
    return (lead < 0) - (lead > 0) ?: a->label - b->label;
}

// Moves those that are marked, if `heeds_marks`, and then all that still fit. Returns their value.
static double take(struct plan *plan, const struct candidate *candidates, int count,
                   struct memory *memory, bool heeds_marks) {
    double value = 0;
    for (int round = !heeds_marks; round < 2; round++) {
        for (const struct candidate *next = candidates; next < candidates + count; next++) {
            struct item *item = &plan->items[next->label];
            if (item->memory != memory && (round == 0 ? next->taken : has_room_for(memory, item))) {
                put_item(item, memory);
                value += next->value;
            }
        }
    }
    return value;
}

static void give_back(struct plan *plan, const struct candidate *candidates, int count,
                      struct memory *home) {
    for (int i = 0; i < count; i++)
        put_item(&plan->items[candidates[i].label], home);
}

// The knapsack is exact if all live together. A greedy choice sees that short lives take less.
double fill_stages(struct plan *plan, struct candidate *candidates, int count, struct memory *home,
                   struct memory *memory) {
    double missed = fill_knapsack(candidates, count, MAX(memory->pages - memory->used, 0));
    qsort_r(candidates, count, sizeof *candidates, densest_over_time_first, plan);
    double greedy = take(plan, candidates, count, memory, false);
    give_back(plan, candidates, count, home);
    if (take(plan, candidates, count, memory, true) < greedy) {
        give_back(plan, candidates, count, home);
        take(plan, candidates, count, memory, false);
    }
    return missed;
}
