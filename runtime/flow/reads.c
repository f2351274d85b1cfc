// SPDX-License-Identifier: LGPL-3.0-or-later
// Follows the ranks that skip a `single`, into calls and out to callers, until they read a place or
// give it a value. A write to any part of the place counts as a new value for all of it, since
// which elements of an array a loop reaches is not known. A search that is *bytewise* is exact
// about writes at known offsets, and in return heeds only loads at such.
#include "runtime/abi.h"
#include "runtime/flow/program.h"
#include "runtime/job/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// What a stretch of code does with the old value. Of several ways, the highest counts.
enum fate {
    REPLACED,
    KEPT,
    READ
};

struct visit {
    const struct hls_step *start;
    struct hls_place place;
    enum fate fate;
};

struct search {
    const struct hls_effects *effects;
    enum hls_doubt doubt;
    bool is_bytewise;
    void *visits;
    const struct hls_step *read;
};

static int compare_visits(const void *left, const void *right) {
    return memcmp(left, right, offsetof(struct visit, fate));
}

static enum fate higher(enum fate a, enum fate b) {
    return a > b ? a : b;
}

static enum fate read_at(struct search *search, const struct hls_step *step) {
    search->read = step;
    return READ;
}

static enum fate follow(struct search *search, struct hls_position start,
                        const struct hls_place *place);

static enum fate fate_in_unknown_call(struct search *search, struct hls_position call,
                                      const struct hls_place *place) {
    enum fate fate =
        search->doubt == HLS_SURELY && place->symbol >= HLS_FIRST_GLOBAL ? REPLACED : KEPT;
    for (const struct hls_step *pass = call.step - 1; hls_is_pass(pass); pass--) {
        if (!hls_place_leads_to(&call.places[pass->place], place))
            continue;
        bool is_const =
            pass->kind == HLS_STEP_PASS_CONST && call.places[pass->place].depth == place->depth;
        if (search->doubt == HLS_POSSIBLY ||
            (search->doubt == HLS_PROBABLY && is_const && !search->is_bytewise))
            return read_at(search, pass);
        fate = REPLACED;
    }
    return fate;
}

// The callee may know the place by several names.
static enum fate fate_in_callee(struct search *search, struct hls_position call,
                                struct hls_position callee, const struct hls_place *place) {
    callee.step = callee.function;
    enum fate fate = place->symbol >= HLS_FIRST_GLOBAL ? follow(search, callee, place) : KEPT;
    struct hls_place renamed;
    for (const struct hls_step *pass = call.step - 1; hls_is_pass(pass) && fate == KEPT; pass--)
        if (hls_rename_place(place, &call.places[pass->place], &call.places[pass->other], &renamed))
            fate = follow(search, callee, &renamed);
    return fate;
}

static enum fate fate_in_call(struct search *search, struct hls_position call,
                              const struct hls_place *place) {
    if (place->symbol < HLS_FIRST_GLOBAL && !hls_is_pass(call.step - 1))
        return KEPT;
    struct hls_mentions found = hls_mentions_of(search->effects->program->definitions,
                                                call.places[call.step->place].symbol);
    bool is_indirect =
        found.begin != found.end && found.begin->position.step->kind == HLS_STEP_ALIAS;
    if (found.begin == found.end || (is_indirect && search->doubt != HLS_PROBABLY))
        return fate_in_unknown_call(search, call, place);
    enum fate fate = REPLACED;
    for (; found.begin != found.end && fate != READ; found.begin++)
        fate = higher(fate, fate_in_callee(search, call, found.begin->position, place));
    return fate;
}

static bool leaves_part(const struct hls_place *written, const struct hls_place *place) {
    unsigned last = place->depth - 1;
    return written->depth == place->depth && !written->is_vague &&
           (written->offsets[last] > place->offsets[last] ||
            (uint64_t)written->offsets[last] + written->size <
                (uint64_t)place->offsets[last] + place->size);
}

// A call that is handed one member may fill those after it too.
static bool may_run_into(struct hls_position at, const struct hls_place *place) {
    struct hls_place touched = at.places[at.step->place];
    bool is_open_ended =
        at.step->kind == HLS_STEP_PASS || (at.step->kind == HLS_STEP_WRITE && touched.is_vague);
    if (!is_open_ended || touched.depth != place->depth || hls_place_leads_to(&touched, place))
        return false;
    touched.size = HLS_UNKNOWN_SIZE;
    return hls_place_leads_to(&touched, place);
}

static enum fate fate_in_step(struct search *search, struct hls_position at,
                              const struct hls_place *place) {
    const struct hls_place *touched = &at.places[at.step->place];
    if (at.step->kind == HLS_STEP_CALL)
        return fate_in_call(search, at, place);
    if (search->is_bytewise && may_run_into(at, place))
        return REPLACED;
    if (touched->symbol != place->symbol || !hls_place_leads_to(touched, place))
        return KEPT;
    if (search->is_bytewise && (place->is_vague || place->size == HLS_UNKNOWN_SIZE))
        return REPLACED; // A call has blurred where the bytes are.
    switch (at.step->kind) {
    case HLS_STEP_READ:
        return touched->depth == place->depth && (!search->is_bytewise || at.step->other)
                   ? read_at(search, at.step)
                   : KEPT;
    case HLS_STEP_WRITE:
        return search->is_bytewise && leaves_part(touched, place) ? KEPT : REPLACED;
    case HLS_STEP_FORGET:
        return REPLACED;
    case HLS_STEP_RENEW:
        // If that is what the statement did, the other ranks now do it for themselves.
        return search->doubt == HLS_SURELY || (search->doubt == HLS_PROBABLY &&
                                               hls_statement_calls(search->effects, at.function))
                   ? REPLACED
                   : KEPT;
    default:
        return KEPT;
    }
}

// The lowest rank runs each `single` that waits, so it may hand private values from one to the
// next.
static bool others_may_run(const struct search *search, const struct hls_place *later) {
    struct hls_position at = search->effects->single;
    const struct hls_place *earlier = &at.places[at.step->place];
    return ((earlier->offsets[1] | later->offsets[1]) & HLS_SINGLE_NOWAIT) ||
           (later->offsets[0] != earlier->offsets[0] && later->offsets[0] != HLS_SCOPE_NODE);
}

struct paths {
    bool *is_seen; // By step of the function.
    uint32_t *pending;
    size_t count;
};

static void add_path(struct paths *paths, uint32_t start) {
    if (!paths->is_seen[start])
        paths->pending[paths->count++] = start;
    paths->is_seen[start] = true;
}

// Returns KEPT only at the function's end.
static enum fate follow_path(struct search *search, struct hls_position at,
                             const struct hls_place *place, struct paths *paths) {
    for (;; at.step++) {
        uint32_t kind = at.step->kind;
        if (kind == HLS_STEP_JUMP || kind == HLS_STEP_FORK || kind == HLS_STEP_SINGLE)
            add_path(paths, at.step->other);
        if (kind == HLS_STEP_RETURN)
            return KEPT;
        if (kind == HLS_STEP_JUMP || kind == HLS_STEP_STOP ||
            (kind == HLS_STEP_SINGLE && !others_may_run(search, &at.places[at.step->place])))
            return REPLACED;
        enum fate fate = fate_in_step(search, at, place);
        if (fate != KEPT)
            return fate;
    }
}

static enum fate follow_paths(struct search *search, struct hls_position at,
                              const struct hls_place *place) {
    size_t length = at.function->other;
    struct paths paths = {hls_allocate(length, sizeof(bool)),
                          hls_resize(NULL, length, sizeof(uint32_t)), 0};
    add_path(&paths, at.step - at.function);
    enum fate fate = REPLACED;
    while (paths.count > 0 && fate != READ) {
        at.step = at.function + paths.pending[--paths.count];
        fate = higher(fate, follow_path(search, at, place, &paths));
    }
    free(paths.is_seen);
    free(paths.pending);
    return fate;
}

// Returns NULL if the search has been there.
static struct visit *begin_visit(struct search *search, const struct hls_step *start,
                                 const struct hls_place *place, struct visit **earlier) {
    struct visit wanted = {start, *place, REPLACED}; // A recursive call adds no new way.
    struct visit **known = tfind(&wanted, &search->visits, compare_visits);
    *earlier = known ? *known : NULL;
    if (known)
        return NULL;
    struct visit *visit = memcpy(hls_allocate(1, sizeof wanted), &wanted, sizeof wanted);
    tsearch(visit, &search->visits, compare_visits);
    return visit;
}

static enum fate follow(struct search *search, struct hls_position start,
                        const struct hls_place *place) {
    struct visit *earlier;
    struct visit *visit = begin_visit(search, start.step, place, &earlier);
    return visit ? visit->fate = follow_paths(search, start, place) : earlier->fate;
}

static bool is_read_from(struct search *search, struct hls_position start,
                         const struct hls_place *place);

static bool is_read_after_call(struct search *search, struct hls_position call,
                               const struct hls_place *place) {
    struct hls_position next = {call.places, call.function, call.step + 1};
    if (place->symbol >= HLS_FIRST_GLOBAL)
        return is_read_from(search, next, place);
    struct hls_place renamed;
    for (const struct hls_step *pass = call.step - 1; hls_is_pass(pass); pass--)
        if (hls_rename_place(place, &call.places[pass->other], &call.places[pass->place],
                             &renamed) &&
            is_read_from(search, next, &renamed))
            return true;
    return false;
}

// Code that was built without the plugin may call any function that nothing else does.
static bool is_read_by_unknown_caller(struct search *search, const struct hls_step *function,
                                      const struct hls_place *place) {
    if (place->symbol < HLS_FIRST_GLOBAL)
        return !search->is_bytewise && read_at(search, function);
    const struct hls_program *program = search->effects->program;
    for (const struct hls_mention *each = program->definitions.begin;
         each < program->definitions.end; each++)
        if (each->position.step->kind == HLS_STEP_FUNCTION && each->symbol != HLS_MAIN &&
            !hls_mentions_of(program->calls, each->symbol).begin &&
            follow(search, each->position, place) == READ)
            return true;
    return false;
}

static bool is_read_by_callers(struct search *search, struct hls_position at,
                               const struct hls_place *place) {
    if (at.places[at.function->place].symbol == HLS_MAIN)
        return false;
    bool has_callers = false;
    // A function's aliases come right after its first step.
    for (const struct hls_step *name = at.function;
         name == at.function || (name->kind == HLS_STEP_ALIAS && search->doubt != HLS_SURELY);
         name++) {
        struct hls_mentions calls =
            hls_mentions_of(search->effects->program->calls, at.places[name->place].symbol);
        for (; calls.begin != calls.end; calls.begin++) {
            has_callers = true;
            if (is_read_after_call(search, calls.begin->position, place))
                return true;
        }
    }
    if (search->doubt == HLS_POSSIBLY)
        return read_at(search, at.function);
    return !has_callers && search->doubt == HLS_PROBABLY &&
           is_read_by_unknown_caller(search, at.function, place);
}

static bool is_read_from(struct search *search, struct hls_position start,
                         const struct hls_place *place) {
    struct visit *earlier;
    if (!begin_visit(search, start.step, place, &earlier))
        return false;
    enum fate fate = follow_paths(search, start, place);
    return fate == READ ||
           (fate == KEPT && hls_outlives_call(place) && is_read_by_callers(search, start, place));
}

static const struct hls_step *find_read(struct search search, const struct hls_place *place) {
    struct hls_position start = search.effects->single;
    start.step = start.function + start.step->other;
    bool is_read = is_read_from(&search, start, place);
    tdestroy(search.visits, free);
    return is_read ? search.read : NULL;
}

const struct hls_step *hls_stale_read(const struct hls_effects *effects,
                                      const struct hls_place *place, enum hls_doubt doubt) {
    return find_read((struct search){.effects = effects, .doubt = doubt}, place);
}

bool hls_has_stale_load(const struct hls_effects *effects, struct hls_place bytes,
                        enum hls_doubt doubt) {
    if (bytes.is_vague == HLS_IN_LINKED_BLOCKS)
        return false;
    bytes.is_vague = false;
    bytes.size = MIN(bytes.size, INT32_MAX);
    return find_read((struct search){.effects = effects, .doubt = doubt, .is_bytewise = true},
                     &bytes);
}
