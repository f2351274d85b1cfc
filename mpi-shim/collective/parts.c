// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/collective/parts.h"

#include "runtime/check/check.h"
#include "runtime/check/collectives.h"
#include "runtime/job/memory.h"

#include <stdlib.h>

struct source {
    struct shared_input input;
    int number;
};

static int has_parts(void *unused, char *start, size_t bytes) {
    (void)unused;
    return hls_check_has_parts(start, bytes);
}

static int was_not_zeros(void *unused, char *start, size_t bytes) {
    (void)unused;
    return !hls_check_was_zeros(start, bytes);
}

void show_parts(const struct team *team, const struct span *input) {
    uintptr_t identity = input->bytes > 0 ? span_shared_identity(input) : 0;
    if (!identity)
        return;
    uint64_t step = team->step + 1;
    struct shared_input *shown = &team->seats[team->member].inputs[step % RING_SLOTS];
    *shown = (struct shared_input){step, identity, .first_byte = span_first_byte(input)};
    if (!span_visit(input, 0, input->bytes, has_parts, NULL))
        return;
    // The ticket orders this member's writes before the reads of those who draw later ones.
    shown->ticket = ++team->seats[0].tickets;
    shown->was_zeros = !span_visit(input, 0, input->bytes, was_not_zeros, NULL);
    team->seats[0].steps_with_parts[step % RING_SLOTS] = step;
}

// Sharers come together, the latest first.
static int compare_sources(const void *left, const void *right) {
    const struct shared_input *a = left;
    const struct shared_input *b = right;
    if (a->identity != b->identity)
        return a->identity < b->identity ? -1 : 1;
    return (a->ticket < b->ticket) - (a->ticket > b->ticket);
}

bool *find_zeroed_sources(const struct team *team, struct members sources, bool needs_each_copy) {
    if (team->seats[0].steps_with_parts[team->step % RING_SLOTS] != team->step)
        return NULL;
    struct source *shared = hls_allocate(sources.count, sizeof *shared);
    int count = 0;
    for (int number = 0; number < sources.count; number++) {
        struct source source = {team->seats[sources.first + number].inputs[team->step % RING_SLOTS],
                                number};
        if (source.input.step == team->step)
            shared[count++] = source;
    }
    qsort(shared, count, sizeof *shared, compare_sources);
    bool *zeroed = hls_allocate(sources.count, sizeof *zeroed);
    for (int first = 0, end; first < count; first = end) {
        const struct shared_input *latest = &shared[first].input;
        for (end = first + 1; end < count && shared[end].input.identity == latest->identity; end++)
            zeroed[shared[end].number] = latest->ticket > 0;
        if (latest->ticket > 0 && end - first > 1)
            hls_check_reduced_parts(self.call ?: "a reduction", latest->first_byte, end - first,
                                    latest->was_zeros, needs_each_copy);
    }
    free(shared);
    return zeroed;
}
