// SPDX-License-Identifier: LGPL-3.0-or-later
// `single` and `barrier`, and the rules for what may happen inside a `single`.
//
// A rank's regions nest. At most one of them is *exclusive*: run on behalf of other ranks, who do
// not come to anything inside it. So nothing inside it may need them.
#include "runtime/sync/region.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/mistakes.h"
#include "runtime/storage/variables.h"
#include "runtime/sync/agreement.h"
#include "runtime/sync/initialize.h"
#include "runtime/sync/offers.h"
#include "runtime/sync/sync.h"
#include "runtime/sync/team.h"

#include <stdlib.h>

// The stack pointer of the function that has the pragma, give or take a constant.
#define CALLERS_STACK ((uintptr_t)__builtin_frame_address(0))

// GCC may leave this much of earlier calls' arguments on the stack.
enum {
    STACK_SLACK = 1024
};

struct region {
    struct hls_pragma pragma;
    uintptr_t stack;
    const char *outer_site;
    struct hls_heap *outer_heap;
    bool exclusive;
    bool is_unfinished; // Its code will say when it comes to the end, and has not.
};

struct nest {
    HLS_APART const char *_Atomic site;    // Of the exclusive region, or else of the innermost.
    const struct hls_team *_Atomic parked; // Who waits for the exclusive region to end.
    const struct hls_team *excluded;       // On whose behalf it runs.
    struct region *regions;
    int depth;
    int capacity;
    const void *latest_variable; // Finding a heap takes a lock, and singles come in loops.
    struct hls_heap *latest_heap;
};

static struct nest *nests;

void hls_sync_start(void) {
    hls_teams_start();
    hls_objects_start();
    hls_offers_start();
    nests = hls_allocate_common(hls_job->node_size, sizeof *nests);
}

static inline int calling_index(const char *pragma, const char *site) {
    int index = hls_current_index();
    if (index == HLS_NO_INDEX)
        hls_stop(EXIT_FAILURE, "'%s' (%s) was reached by a thread of no rank; move it to a rank's",
                 pragma, site);
    if (hls_is_worker)
        hls_stop(EXIT_FAILURE,
                 "rank %d reached '%s' (%s) inside an OpenMP parallel region; move it outside",
                 hls_rank_of(index), pragma, site);
    return index;
}

static const struct hls_team *team_of(int index, unsigned scope) {
    return hls_attendees[index].members[scope].team;
}

static inline void check_alone(int index, unsigned scope, const char *pragma, const char *site) {
    const struct nest *nest = &nests[index];
    if (team_of(index, scope)->instance->size == 1)
        return;
    hls_check_not_initializing(index, pragma, site);
    if (nest->excluded)
        hls_stop(EXIT_FAILURE,
                 "rank %d reached a '%s' of scope %s (%s) inside a '%s' of scope %s (%s), %s; "
                 "move it after the region",
                 hls_rank_of(index), pragma, hls_scope_name(scope), site,
                 nest->parked ? "single" : "single nowait",
                 hls_scope_name(nest->excluded->instance->scope), nest->site,
                 nest->parked ? "while the other ranks wait for that to end"
                              : "which the other ranks skip");
}

// A rank that is really inside a region is no higher on its stack, and comes to that region's own
// pragma only by recursion.
static inline void check_not_left(int index, const char *site, const char *names, uintptr_t stack) {
    const struct nest *nest = &nests[index];
    const struct region *region = nest->depth ? &nest->regions[nest->depth - 1] : NULL;
    if (!region || !region->is_unfinished || hls_checks == HLS_CHECKS_OFF)
        return;
    bool is_again = site == region->pragma.site && names == region->pragma.names;
    if (stack > region->stack + STACK_SLACK || (stack >= region->stack && is_again))
        hls_stop(EXIT_FAILURE,
                 "rank %d came to %s after leaving 'single(%s)' (%s) by a jump, such as longjmp; "
                 "let the statement run to its end",
                 hls_rank_of(index), site, region->pragma.names, region->pragma.site);
}

static struct hls_heap *heap_of(struct nest *nest, const void *variable) {
    if (variable != nest->latest_variable) {
        struct hls_copy *copy = hls_copy_at(variable);
        nest->latest_variable = variable;
        nest->latest_heap = copy ? &copy->heap : NULL;
    }
    return nest->latest_heap;
}

// Relaxed, here and below: threads that ask about a region are ordered by what they wait for.
static void open_region(struct nest *nest, const struct hls_team *team, bool waits,
                        const void *first, const struct hls_pragma *pragma, uintptr_t stack) {
    if (nest->depth == nest->capacity) {
        nest->capacity = 2 * nest->capacity + 1;
        nest->regions = hls_resize(nest->regions, nest->capacity, sizeof *nest->regions);
    }
    bool exclusive = !nest->excluded && team->instance->size > 1;
    nest->regions[nest->depth++] = (struct region){
        .pragma = *pragma,
        .stack = stack,
        .outer_site = nest->site,
        .outer_heap = hls_switch_heap(heap_of(nest, first)),
        .exclusive = exclusive,
        .is_unfinished = pragma->names,
    };
    if (!nest->excluded)
        atomic_store_explicit(&nest->site, pragma->site, memory_order_relaxed);
    if (exclusive) {
        nest->excluded = team;
        atomic_store_explicit(&nest->parked, waits ? team : NULL, memory_order_relaxed);
    }
}

static bool meet(int index, unsigned scope, const struct hls_pragma *pragma) {
    HLS_NOTIFY(meeting_begins);
    bool runs = hls_meet(index, scope, HLS_MEETING_SINGLE, pragma->site);
    hls_agree_on_single(index, scope, pragma, runs);
    return runs;
}

static bool claim(int index, unsigned scope, const struct hls_pragma *pragma) {
    bool runs = hls_claim(index, scope);
    hls_agree_on_nowait(index, scope, pragma, runs);
    return runs;
}

static bool enter(unsigned scope, bool waits, const void *first, const struct hls_pragma *pragma,
                  uintptr_t stack) {
    int index = calling_index("single", pragma->site);
    check_not_left(index, pragma->site, pragma->names, stack);
    const struct hls_team *team = team_of(index, scope);
    if (nests[index].excluded != team) {
        check_alone(index, scope, "single", pragma->site);
        if (!(waits ? meet : claim)(index, scope, pragma)) {
            hls_catch_up();
            return false;
        }
    }
    open_region(&nests[index], team, waits, first, pragma, stack);
    HLS_NOTIFY(writing_begins, team->instance);
    return true;
}

bool hls_enter_single(uint32_t scope, uint32_t flags, const void *first, uintptr_t sum,
                      const char *names, const char *site) {
    struct hls_pragma pragma = {hls_text_for_all(site), hls_text_for_all(names), sum,
                                flags & HLS_SINGLE_LOCAL};
    return enter(scope, !(flags & HLS_SINGLE_NOWAIT), first, &pragma, CALLERS_STACK);
}

bool hls_single(uint32_t scope, const void *first, const char *site) {
    return enter(scope, true, first, &(struct hls_pragma){.site = hls_text_for_all(site)}, 0);
}

bool hls_single_nowait(uint32_t scope, const void *first, const char *site) {
    return enter(scope, false, first, &(struct hls_pragma){.site = hls_text_for_all(site)}, 0);
}

static struct region *innermost_region(void) {
    struct nest *nest = &nests[hls_current_index()];
    return &nest->regions[nest->depth - 1];
}

void hls_statement_ends(void) {
    innermost_region()->is_unfinished = false;
}

void hls_allocate_outside(void) {
    hls_switch_heap(innermost_region()->outer_heap);
}

static void end_exclusion(int index, struct nest *nest) {
    const struct hls_team *parked = nest->parked;
    nest->excluded = NULL;
    atomic_store_explicit(&nest->parked, NULL, memory_order_relaxed);
    if (parked)
        hls_dismiss(index, parked->instance->scope);
}

void hls_single_done(void) {
    int index = hls_current_index();
    struct nest *nest = &nests[index];
    const struct region *region = &nest->regions[--nest->depth];
    if (region->is_unfinished && region->exclusive && !region->pragma.is_local &&
        hls_checks != HLS_CHECKS_OFF)
        hls_mistake(index,
                    "left 'single(%s)' (%s) by an exception, which the other ranks do not get; "
                    "catch it inside the statement and note the failure in an HLS variable, or add "
                    "'local' if only one rank needs it",
                    region->pragma.names, region->pragma.site);
    HLS_NOTIFY(writing_ends);
    hls_switch_heap(region->outer_heap);
    atomic_store_explicit(&nest->site, region->outer_site, memory_order_relaxed);
    if (region->exclusive)
        end_exclusion(index, nest);
    HLS_NOTIFY(writing_has_ended);
}

// The instances around a rank nest, so the one with most ranks holds the others, and its ranks all
// choose it.
static unsigned widest_scope(int index, uint32_t scopes) {
    unsigned widest = __builtin_ctz(scopes);
    while ((scopes &= scopes - 1)) {
        unsigned scope = __builtin_ctz(scopes);
        if (team_of(index, scope)->instance->size > team_of(index, widest)->instance->size)
            widest = scope;
    }
    return widest;
}

void hls_barrier(uint32_t scopes, const char *site) {
    int index = calling_index("barrier", site);
    unsigned scope = widest_scope(index, scopes);
    check_not_left(index, site, NULL, CALLERS_STACK);
    check_alone(index, scope, "barrier", site);
    HLS_NOTIFY(meeting_begins);
    hls_meet(index, scope, HLS_MEETING_BARRIER, hls_text_for_all(site));
    hls_catch_up();
}

const char *hls_region_site(int index) {
    return nests[index].site;
}

bool hls_region_parks(int index, int other) {
    const struct hls_team *parked = nests[index].parked;
    return parked && other != index && other != HLS_NO_INDEX &&
           team_of(other, parked->instance->scope) == parked;
}

const struct hls_team *hls_region_team(int index) {
    return nests[index].excluded;
}

bool hls_region_is_exclusive(int index) {
    const struct nest *nest = &nests[index];
    return nest->depth > 0 && nest->regions[nest->depth - 1].exclusive;
}

void hls_rank_exited(int index) {
    hls_abandon_initializations(index);
    hls_leave_teams(index, nests[index].parked);
}
