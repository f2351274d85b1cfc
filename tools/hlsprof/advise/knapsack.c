// SPDX-License-Identifier: GPL-3.0-or-later
// The 0/1 knapsack, by dynamic programming on an expanding core (Pisinger's minknap).
//
// A table with a column per page would have millions of columns. But sort the candidates by value
// per weight and take them until one does not fit: the best choice differs from that only near the
// break. So the search starts there and widens, in turn offering the next candidate and offering
// to give back the previous one. It keeps the choices that no lighter one equals in value and
// that could still win if the remaining candidates were divisible. Usually none is left soon.
//
// Candidates of nearly equal density defeat that bound, so the work is limited. Then the choice
// among them matters little, and the caller learns how little.
#include "tools/hlsprof/advise/knapsack.h"

#include "runtime/job/memory.h"

#include <math.h>
#include <stdlib.h>

#define MOST_WORK 4000000
#define ROUNDING 1e-12

// A choice may be too heavy, for giving back can mend that.
struct choice {
    int64_t weight;
    double value;
    int change; // Its last change from the greedy choice, or 0.
};

struct change {
    int candidate;
    int previous;
};

struct search {
    const struct candidate *candidates;
    int count;
    int64_t capacity;
    int before, after;      // The next candidates to give back and to offer.
    struct choice *choices; // By rising weight and value.
    int choice_count;
    struct choice best;
    struct change *changes;
    int change_count;
};

static double density(const struct candidate *candidate) {
    return candidate->value / (double)candidate->weight;
}

static int densest_first(const void *left, const void *right) {
    const struct candidate *a = left, *b = right;
    return (density(a) < density(b)) - (density(a) > density(b)) ?: a->label - b->label;
}

static double bound(const struct search *search, const struct choice *choice) {
    double room = (double)(search->capacity - choice->weight);
    int next = room >= 0 ? search->after : search->before;
    if (next < 0)
        return -INFINITY;
    return choice->value + (next < search->count ? room * density(&search->candidates[next]) : 0);
}

// Merges the choices with their copies that add (+1) or give back (-1) one candidate.
static void widen(struct search *search, int candidate, int sign) {
    const struct choice *plain = search->choices, *changed = plain;
    const struct choice *end = plain + search->choice_count;
    int64_t weight = sign * search->candidates[candidate].weight;
    double value = sign * search->candidates[candidate].value, highest = -INFINITY;
    struct choice *merged = hls_resize(NULL, 2 * search->choice_count, sizeof *merged);
    int count = 0;
    while (plain < end || changed < end) {
        bool is_new = plain == end || (changed < end && changed->weight + weight < plain->weight);
        struct choice choice = is_new ? *changed++ : *plain++;
        choice.weight += is_new ? weight : 0;
        choice.value += is_new ? value : 0;
        if (choice.value <= highest)
            continue;
        highest = choice.value;
        if (bound(search, &choice) <= search->best.value * (1 + ROUNDING))
            continue;
        if (is_new) {
            search->changes[++search->change_count] = (struct change){candidate, choice.change};
            choice.change = search->change_count;
        }
        if (choice.weight <= search->capacity && choice.value > search->best.value)
            search->best = choice;
        count -= count > 0 && merged[count - 1].weight == choice.weight;
        merged[count++] = choice;
    }
    free(search->choices);
    search->choices = merged;
    search->choice_count = count;
}

// Returns the most that any choice can be worth.
static double run(struct search *search) {
    for (int work = 0; search->choice_count > 0;) {
        bool can_offer = search->after < search->count;
        work += search->choice_count;
        if (work > MOST_WORK || (!can_offer && search->before < 0))
            break;
        if (can_offer && (search->before < 0 || (search->after + search->before) % 2))
            widen(search, search->after++, 1);
        else
            widen(search, search->before--, -1);
    }
    double most = search->best.value;
    for (int i = 0; i < search->choice_count; i++)
        most = fmax(most, bound(search, &search->choices[i]));
    return most;
}

double fill_knapsack(struct candidate *candidates, int count, int64_t capacity) {
    qsort(candidates, count, sizeof *candidates, densest_first);
    struct search search = {.candidates = candidates, .count = count, .capacity = capacity};
    struct choice *best = &search.best;
    for (; search.after < count && best->weight + candidates[search.after].weight <= capacity;
         search.after++) {
        best->weight += candidates[search.after].weight;
        best->value += candidates[search.after].value;
    }
    for (int i = 0; i < count; i++)
        candidates[i].taken = i < search.after;
    search.before = search.after - 1;
    search.choices = hls_allocate(1, sizeof *search.choices);
    search.choices[search.choice_count++] = *best;
    search.changes = hls_resize(NULL, MOST_WORK + 1, sizeof *search.changes);

    double most = run(&search);
    for (int change = best->change; change; change = search.changes[change].previous)
        candidates[search.changes[change].candidate].taken ^= true;
    // A search that was cut short has not seen the far candidates.
    for (struct candidate *candidate = candidates; candidate < candidates + count; candidate++)
        if (!candidate->taken && best->weight + candidate->weight <= capacity) {
            candidate->taken = true;
            best->weight += candidate->weight;
            best->value += candidate->value;
        }
    free(search.changes);
    free(search.choices);
    return most > best->value * (1 + ROUNDING) ? most - best->value : 0;
}
