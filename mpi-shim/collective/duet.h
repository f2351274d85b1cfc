// SPDX-License-Identifier: LGPL-3.0-or-later
// A short cut for the blocking barrier and small allreduce of a team of two, which takes no step on
// the board. Each member writes a *note*, and both notes are in one cache line. Whoever comes
// second gets the other's with that line, and can write its own and its next before the line goes
// back. That leaves no time to describe a collective, so the call does so only if it has to wait.
#pragma once

#include "mpi-shim/collective/buffers.h"
#include "mpi-shim/collective/sharers.h"
#include "runtime/job/job.h"
#include "runtime/record/record.h"
#include "runtime/record/tally.h"

enum {
    NOTE_BYTES = 24
};

struct note {
    char operand[NOTE_BYTES];
    struct label label;
    uint8_t kind;
    uint8_t bytes;
    _Atomic uint32_t number; // Of the team's duets, this one included.
};

// A member's next note replaces the one that it has just read, so two are enough.
struct duet {
    HLS_APART struct note notes[2];
};

_Static_assert(2 * sizeof(struct note) == HLS_CACHE_LINE, "the notes do not share a line");

// A member's own part, in private memory. A barrier has only a kind.
struct duet_call {
    enum kind kind;
    const char *input;
    char *output;
    size_t bytes;
    size_t count;
    kernel *kernel;
};

// The other member may find otherwise, and go to the board.
static inline bool can_begin_duet(const struct team *team) {
    return team && team->duet && team->finished == team->started && !hls_current_heap &&
           !hls_tallies && !hls_collector;
}

static inline struct note *note_of(const struct team *team, int member) {
    return &team->duet->notes[(team->duets + member) % 2];
}

// Returns false if the members disagree.
static INLINED bool finish_duet(const struct team *team, const struct duet_call *call) {
    const struct note *note = note_of(team, !team->member);
    hls_show_acquire(&note->number);
    if (memcmp(&note->label, &team->label, sizeof note->label) != 0 || note->kind != call->kind ||
        note->bytes != call->bytes)
        return false;
    if (call->bytes > 0)
        call->kernel(call->output, team->member ? note->operand : call->input,
                     team->member ? call->input : note->operand, call->count);
    return true;
}

static INLINED bool await_note(struct note *note, uint32_t number) {
    hls_hold_back(hls_stalls_for[HLS_COLLECTIVE]);
    for (int polls = HLS_PAUSES_FOR_AN_ANSWER; polls > 0; polls--, hls_relax_processor())
        if (HLS_LOAD_TO_ANSWER(&note->number) == number)
            return true;
    return false;
}

// Returns whether the collective is over. If not, it is to be run as usual.
static INLINED bool begin_duet(struct team *team, const struct duet_call *call) {
    count_collective(team);
    if (__builtin_expect(hls_call_has_written, false))
        hls_check_call_meets();
    uint32_t number = ++team->duets;
    struct note *own = note_of(team, team->member), *other = note_of(team, !team->member);
    copy_bytes(own->operand, call->input, call->bytes);
    own->label = team->label;
    own->kind = call->kind;
    own->bytes = call->bytes;
    hls_show_release(&own->number);
    own->number = number;
    if (__builtin_expect(hls_any_may_sleep(), false))
        hls_ring_prepared(hls_index_of(member_rank(team, !team->member)));
    bool has_come =
        other->number == number || (!hls_job->oversubscribed && await_note(other, number));
    if (has_come && finish_duet(team, call))
        return true;
    team->is_in_duet = true;
    return false;
}

// Waits for the other's note.
bool advance_duet(struct collective *collective);
