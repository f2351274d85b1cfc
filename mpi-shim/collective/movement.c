// SPDX-License-Identifier: LGPL-3.0-or-later
// Every collective that only moves data: each member shows its input, and copies what is meant for
// it from the inputs of its sources. Small inputs are staged, so their owners need not wait.
//
// Cost: one step, and one copy per block.
#include "mpi-shim/collective/collective.h"
#include "mpi-shim/collective/sharers.h"
#include "runtime/job/job.h"
#include "runtime/sync/wait.h"

enum phase {
    ENTERING,
    FINDING_SHARERS,
    COPYING,
    LEAVING,
};

// Sharers cut a block of this size between them, and take turns with smaller ones.
enum {
    SMALLEST_SHARED_COPY = 32 << 10
};

static uintptr_t identity_of_output(const struct collective *collective) {
    const struct blocks *output = &collective->output;
    struct span block = output->first;
    for (int i = 0; output->list && i < collective->sources.count && block.bytes == 0; i++)
        block = output->list[i];
    return block.bytes > 0 ? span_shared_identity(&block) : 0;
}

// Staged HLS data could be written back over the original after that has changed.
static bool can_stage(const struct collective *collective) {
    const struct blocks *input = &collective->input;
    return !input->list && input->first.bytes * collective->input_count <= STAGED_BYTES &&
           !span_shared_identity(&input->first);
}

static bool enter(struct collective *collective) {
    struct team *team = collective->team;
    struct slot *slot = next_slot(team);
    if (!slot)
        return false;
    collective->identity = identity_of_output(collective);
    if (collective->readers > 0 && can_stage(collective)) {
        stage(team, slot, &collective->input, collective->input_count);
        collective->readers = 0;
    } else if (collective->readers > 0) {
        *collective->loan = (struct loan){0};
        slot->form = SLOT_POINTS;
        slot->input = collective->input;
        slot->loan = collective->loan;
    }
    slot->output = collective->identity;
    bool is_rooted = collective->kind == BCAST || collective->kind == SCATTER;
    arrive(team, &(struct arrival){collective->call, collective->kind, collective->root,
                                   .is_awaited = is_rooted && collective->input_count > 0});
    return true;
}

static bool are_same_bytes(const struct span *to, const struct span *from) {
    if (to->base == from->base && to->layout == from->layout)
        return true;
    uintptr_t identity = span_shared_identity(to);
    return identity && identity == span_shared_identity(from);
}

static void copy_share(const struct collective *collective, int number, const struct span *to,
                       const struct span *from) {
    size_t sharers = collective->sharers;
    size_t position = collective->sharer_position;
    if (to->bytes >= SMALLEST_SHARED_COPY) {
        size_t start = to->bytes * position / sharers;
        span_copy(to, start, from, start, to->bytes * (position + 1) / sharers - start);
    } else if (number % sharers == position) {
        span_copy(to, 0, from, 0, to->bytes);
    }
}

static void copy_with_owner(struct loan *loan, int owner, const struct span *to,
                            const struct span *from) {
    loan->to = *to;
    loan->from = *from;
    loan->reader = self.index;
    hls_show_release(&loan->wants_help);
    atomic_store_explicit(&loan->wants_help, true, memory_order_release);
    hls_ring(owner);
    split_copy_lead(&loan->copy, to, from, owner);
}

static void copy_from(struct collective *collective, int number, int member) {
    bool is_own = member == collective->team->member;
    const struct slot *slot = is_own ? NULL : read_slot(collective, member);
    struct loan *loan = slot && slot->form == SLOT_POINTS ? slot->loan : NULL;
    int owner = loan ? hls_index_of(member_rank(collective->team, member)) : HLS_NO_INDEX;
    int rank = collective->comm->rank;
    struct span from = slot ? slot_input(slot, rank) : block_of(&collective->input, rank);
    struct span to = block_of(&collective->output, number);
    to.bytes = bytes_that_fit(collective, member, from.bytes, to.bytes);
    if (are_same_bytes(&to, &from))
        to.bytes = 0;
    if (collective->sharers > 1)
        copy_share(collective, number, &to, &from);
    else if (loan && collective->is_sole_reader && split_copy_pays(to.bytes))
        copy_with_owner(loan, owner, &to, &from);
    else
        span_copy(&to, 0, &from, 0, to.bytes);
    if (loan) {
        hls_show_release(&loan->returns);
        // Release: our reads come before the owner's next writes.
        atomic_fetch_add_explicit(&loan->returns, 1, memory_order_release);
        hls_ring(owner);
    }
}

// Each member begins with its own block, so that they do not all read the same source at once.
static bool copy_from_sources(struct collective *collective) {
    const struct team *team = collective->team;
    struct members sources = collective->sources;
    int start = collective->comm->rank < sources.count ? collective->comm->rank : 0;
    for (; collective->cursor < sources.count; collective->cursor++) {
        int number = start + collective->cursor;
        number -= number < sources.count ? 0 : sources.count;
        int member = sources.first + number;
        if (member != team->member && !has_arrived(team, member))
            return false;
        copy_from(collective, number, member);
    }
    return true;
}

static bool loan_is_returned(struct collective *collective) {
    struct loan *loan = collective->loan;
    if (collective->readers == 0)
        return true;
    if (atomic_load_explicit(&loan->wants_help, memory_order_acquire)) {
        hls_show_acquire(&loan->wants_help);
        atomic_store_explicit(&loan->wants_help, false, memory_order_relaxed);
        split_copy_help(&loan->copy, &loan->to, &loan->from, loan->reader);
    }
    if (atomic_load_explicit(&loan->returns, memory_order_acquire) != collective->readers)
        return false;
    hls_show_acquire(&loan->returns);
    return true;
}

// A broadcast among members that all share its buffer is over when they have met.
static bool ends_at_meeting(struct collective *collective) {
    const struct team *team = collective->team;
    if (collective->kind != BCAST || collective->sharers < team->size ||
        comm_is_inter(collective->comm))
        return false;
    int root = collective->sources.first;
    struct span from =
        root == team->member ? collective->input.first : slot_input(slot_of(team, root), 0);
    if (from.layout || (uintptr_t)from.base != collective->identity)
        return false;
    bytes_that_fit(collective, root, from.bytes, collective->output.first.bytes);
    return true;
}

bool advance_movement(struct collective *collective) {
    switch (collective->phase) {
    case ENTERING:
        if (!enter(collective))
            return false;
        collective->phase = FINDING_SHARERS;
        __attribute__((fallthrough));
    case FINDING_SHARERS:
        if (collective->identity && !all_have_arrived(collective->team))
            return false;
        if (collective->identity)
            find_sharers(collective);
        if (collective->identity && ends_at_meeting(collective))
            return true;
        collective->phase = COPYING;
        __attribute__((fallthrough));
    case COPYING:
        if (!copy_from_sources(collective))
            return false;
        if (collective->sharers > 1)
            announce_share_written(collective);
        collective->phase = LEAVING;
        __attribute__((fallthrough));
    default:
        return loan_is_returned(collective) &&
               (collective->sharers <= 1 || all_shares_are_written(collective));
    }
}
