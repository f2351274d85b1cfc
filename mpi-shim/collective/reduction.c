// SPDX-License-Identifier: LGPL-3.0-or-later
// Every reduction, by one of three methods that all members choose alike.
//
// Staged: members stage their inputs, and whoever needs the result computes it. One step.
// On the way up: the same, but a large team combines them in its gates. One step.
// Sliced: each member reduces one slice of all inputs, where they are, into all outputs. Two steps,
// and every byte is read once.
#include "mpi-shim/collective/fold.h"
#include "mpi-shim/collective/parts.h"
#include "mpi-shim/collective/sharers.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>

enum phase {
    ENTERING,
    FOLDING_STAGED,
    FOLDING_ON_THE_WAY_UP,
    AWAITING_SHARERS,
    FOLDING_SLICE,
    FINISHING_SLICE,
    AWAITING_SLICES,
    DONE,
};

enum {
    MOST_BYTES_FOLDED_BY_ALL = 4096, // From all sources together.
    SMALLEST_SLICE = 512,
    LARGEST_PRIME_IN_A_LABEL = 4093,
};

static enum phase choose_method(const struct collective *collective) {
    const struct team *team = collective->team;
    const struct span *input = &collective->input.first;
    if (comm_is_inter(collective->comm) || input->bytes > STAGED_BYTES)
        return FOLDING_SLICE;
    if (collective->kind == REDUCE || collective->kind == REDUCE_SCATTER)
        return FOLDING_STAGED;
    if (!team->gates)
        return input->bytes * team->size <= MOST_BYTES_FOLDED_BY_ALL ? FOLDING_STAGED
                                                                     : FOLDING_SLICE;
    bool fits_gates = collective->reducer.kernel && !input->layout && input->bytes <= SLOT_BYTES;
    return collective->kind == ALLREDUCE && fits_gates ? FOLDING_ON_THE_WAY_UP : FOLDING_SLICE;
}

static enum phase enter(struct collective *collective) {
    struct slot *slot = next_slot(collective->team);
    if (!slot)
        return ENTERING;
    if (may_have_parts())
        show_parts(collective->team, &collective->input.first);
    enum phase method = choose_method(collective);
    if (method == FOLDING_SLICE) {
        slot->form = SLOT_POINTS;
        slot->input = collective->input;
        slot->result = collective->output.first;
    } else {
        stage(collective->team, slot, &collective->input, 1);
    }
    slot->output = collective->identity;
    kernel *kernel = method == FOLDING_ON_THE_WAY_UP ? collective->reducer.kernel : NULL;
    // For the members that leave before read_operand could compare their counts.
    size_t bytes = comm_is_inter(collective->comm) ? 0 : collective->input.first.bytes;
    int digest = collective->root + (int)(bytes % LARGEST_PRIME_IN_A_LABEL);
    arrive(collective->team, &(struct arrival){collective->call, collective->kind, digest,
                                               .kernel = kernel, .count = collective->count});
    bool has_output = collective->output.first.bytes > 0;
    return method == FOLDING_STAGED && !has_output && collective->kind != ALLREDUCE ? DONE : method;
}

static enum phase fold_whole(struct collective *collective) {
    const struct team *team = collective->team;
    const struct span *output = &collective->output.first;
    if (collective->sharer_position == 0 &&
        (collective->phase == FOLDING_STAGED || collective->zeroed)) {
        fold_for_self(collective, 0, collective->count);
    } else if (collective->sharer_position == 0) {
        assert(team->gates);
        struct span result = span_of_bytes(last_gate(team, team->step)->data, output->bytes);
        span_copy(output, 0, &result, 0, output->bytes);
    }
    if (collective->sharers <= 1)
        return DONE;
    announce_share_written(collective);
    return AWAITING_SHARERS;
}

static void fold_slice(const struct collective *collective) {
    MPI_Comm comm = collective->comm;
    size_t count = collective->count;
    // The rest of the root's group has not been told the count.
    if (collective->kind == REDUCE_SCATTER || (collective->kind == REDUCE && comm_is_inter(comm))) {
        fold_for_self(collective, 0, collective->output.first.bytes > 0 ? count : 0);
        return;
    }
    size_t grain = SMALLEST_SLICE / MAX(collective->reducer.type->size, 1) ?: 1;
    size_t slice = roundup(howmany(count, comm->size), grain);
    size_t first = MIN(count, slice * comm->rank);
    fold_for_all(collective, first, MIN(slice, count - first));
}

static void find_parts(struct collective *collective) {
    const struct team *team = collective->team;
    bool is_scan = collective->kind == SCAN || collective->kind == EXSCAN;
    collective->zeroed = find_zeroed_sources(
        team, is_scan ? (struct members){0, team->size} : collective->sources, is_scan);
}

static inline enum phase fold(struct collective *collective) {
    if (collective->identity)
        find_sharers(collective);
    if (may_have_parts())
        find_parts(collective);
    enum phase next = FINISHING_SLICE;
    if (collective->phase == FOLDING_SLICE)
        fold_slice(collective);
    else
        next = fold_whole(collective);
    if (collective->zeroed)
        free(collective->zeroed);
    return next;
}

// The groups of an intercommunicator may have no inputs to compare.
static inline void compare_with_neighbor(const struct collective *collective) {
    const struct team *team = collective->team;
    int neighbor = team->member > 0 ? team->member - 1 : team->size - 1;
    if (comm_is_inter(collective->comm))
        read_slot(collective, neighbor);
    else
        read_operand(collective, neighbor);
}

// Returns the same phase if it has to wait.
static inline enum phase next_phase(struct collective *collective) {
    struct team *team = collective->team;
    switch (collective->phase) {
    case ENTERING:
        return enter(collective);
    case AWAITING_SHARERS:
        return all_shares_are_written(collective) ? DONE : AWAITING_SHARERS;
    case FINISHING_SLICE:
        if (!next_slot(team))
            return FINISHING_SLICE;
        arrive(team, &(struct arrival){collective->call, .kind = collective->kind});
        return AWAITING_SLICES;
    case AWAITING_SLICES:
        return all_have_arrived(team) ? DONE : AWAITING_SLICES;
    default:
        if (!all_have_arrived(team))
            return collective->phase;
        compare_with_neighbor(collective);
        return fold(collective);
    }
}

bool advance_reduction(struct collective *collective) {
    for (int phase; (phase = next_phase(collective)) != collective->phase;) {
        collective->phase = phase;
        if (phase == DONE)
            return true;
    }
    return false;
}
