// SPDX-License-Identifier: LGPL-3.0-or-later
// Lists the private places that the statement of a `single` may change, itself or through calls.
#include "runtime/flow/program.h"
#include "runtime/job/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct callee {
    const struct hls_step *function;
    struct hls_places changed; // Only those behind its parameters.
};

static int compare_callees(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const struct callee *)left)->function;
    uintptr_t b = (uintptr_t)((const struct callee *)right)->function;
    return (a > b) - (a < b);
}

static int compare_places(const void *left, const void *right) {
    return memcmp(left, right, sizeof(struct hls_place));
}

static void add(struct hls_places *places, struct hls_place place) {
    // Room for the next power of two is taken whenever one is reached.
    if (powerof2(places->count))
        places->items = hls_resize(places->items, 2 * places->count + 1, sizeof place);
    places->items[places->count++] = place;
}

static void remove_twins(struct hls_places *places) {
    if (places->count == 0)
        return;
    qsort(places->items, places->count, sizeof *places->items, compare_places);
    size_t kept = 1;
    for (size_t i = 1; i < places->count; i++)
        if (compare_places(&places->items[i], &places->items[kept - 1]) != 0)
            places->items[kept++] = places->items[i];
    places->count = kept;
}

// Globals need no renaming, so they go straight to the result.
static void note(struct hls_effects *effects, struct hls_places *own, struct hls_place place) {
    if (own == &effects->changed || place.symbol >= HLS_FIRST_GLOBAL)
        add(&effects->changed, place);
    else if (hls_outlives_call(&place))
        add(own, place);
}

static void note_step(struct hls_effects *effects, struct hls_places *own, struct hls_position at);

static const struct callee *visit_callee(struct hls_effects *effects, struct hls_position at) {
    struct callee **known =
        tfind(&(struct callee){.function = at.function}, &effects->callees, compare_callees);
    if (known)
        return *known;
    struct callee *callee = hls_allocate(1, sizeof *callee);
    callee->function = at.function;
    tsearch(callee, &effects->callees, compare_callees);
    struct hls_places changed = {0}; // A recursive call meanwhile finds none.
    for (at.step = at.function; at.step < at.function + at.function->other; at.step++)
        note_step(effects, &changed, at);
    remove_twins(&changed);
    callee->changed = changed;
    return callee;
}

// Such a function may only read, and then what lies beyond a block must not count against it.
static void note_unknown_call(struct hls_effects *effects, struct hls_places *own,
                              struct hls_position call) {
    for (const struct hls_step *pass = call.step - 1; hls_is_pass(pass); pass--) {
        struct hls_place place = call.places[pass->place];
        if (place.depth > 1 && place.size == HLS_UNKNOWN_SIZE)
            place.size = sizeof(double);
        if (pass->kind == HLS_STEP_PASS)
            note(effects, own, place);
    }
}

static void note_call(struct hls_effects *effects, struct hls_places *own,
                      struct hls_position call) {
    struct hls_mentions found =
        hls_mentions_of(effects->program->definitions, call.places[call.step->place].symbol);
    if (found.begin == found.end)
        note_unknown_call(effects, own, call);
    for (; found.begin != found.end; found.begin++) {
        const struct hls_places *changed = &visit_callee(effects, found.begin->position)->changed;
        struct hls_place renamed;
        for (const struct hls_step *pass = call.step - 1; hls_is_pass(pass); pass--)
            for (size_t i = 0; i < changed->count; i++)
                if (hls_rename_place(&changed->items[i], &call.places[pass->other],
                                     &call.places[pass->place], &renamed))
                    note(effects, own, renamed);
    }
}

static void note_step(struct hls_effects *effects, struct hls_places *own, struct hls_position at) {
    if (at.step->kind == HLS_STEP_WRITE || at.step->kind == HLS_STEP_CHANGE)
        note(effects, own, at.places[at.step->place]);
    else if (at.step->kind == HLS_STEP_CALL)
        note_call(effects, own, at);
}

static void exempt(struct hls_places *places, const struct hls_place *local) {
    size_t kept = 0;
    for (size_t i = 0; i < places->count; i++)
        if (!hls_place_leads_to(local, &places->items[i]))
            places->items[kept++] = places->items[i];
    places->count = kept;
}

static void visit_statement(struct hls_effects *effects) {
    struct hls_position at = effects->single;
    const struct hls_step *first = at.step + 1;
    const struct hls_step *end = first;
    for (int depth = 1; depth > 0; end++)
        depth += (end->kind == HLS_STEP_SINGLE) - (end->kind == HLS_STEP_STATEMENT_END);
    for (at.step = first; at.step < end; at.step++)
        note_step(effects, &effects->changed, at);
    remove_twins(&effects->changed);
    for (const struct hls_step *step = first; step < end; step++)
        if (step->kind == HLS_STEP_LOCAL)
            exempt(&effects->changed, &at.places[step->place]);
}

struct hls_effects *hls_new_effects(const struct hls_program *program, uint64_t single) {
    struct hls_mentions found = hls_mentions_of(program->definitions, single);
    if (found.begin == found.end)
        return NULL;
    struct hls_effects *effects = hls_allocate(1, sizeof *effects);
    effects->program = program;
    effects->single = found.begin->position;
    visit_statement(effects);
    return effects;
}

static void free_callee(void *callee) {
    free(((struct callee *)callee)->changed.items);
    free(callee);
}

void hls_free_effects(struct hls_effects *effects) {
    if (!effects)
        return;
    tdestroy(effects->callees, free_callee);
    free(effects->changed.items);
    free(effects);
}

size_t hls_changed_places(const struct hls_effects *effects, const struct hls_place **places) {
    *places = effects->changed.items;
    return effects->changed.count;
}

bool hls_statement_calls(const struct hls_effects *effects, const struct hls_step *function) {
    return tfind(&(struct callee){.function = function}, &effects->callees, compare_callees);
}
