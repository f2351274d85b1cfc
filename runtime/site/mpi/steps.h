// SPDX-License-Identifier: LGPL-3.0-or-later
// A *step* holds the notes of those members of a party that have HLS buffers in one collective.
// Each writes its note before it enters, so the notes are final once all members have entered.
#pragma once

#include "runtime/site/mpi/parties.h"

enum progress {
    ENTERED,
    HAS_TAKEN_INPUT, // In a call that does not block, it has a copy.
    HAS_FINISHED,
};

enum writing {
    UNWRITTEN,
    BEING_WRITTEN,
    WRITTEN,
};

struct note {
    const char *output;      // NULL unless it is HLS data.
    const char *input;       // Likewise, and only of a reduction.
    bool has_result;         // It is the root of a broadcast.
    bool is_mixed;           // Its output has private memory too.
    int arrival;             // How many notes the step had before.
    _Atomic bool is_claimed; // It has guessed that the input is a slice of its own.
    _Atomic enum progress progress;
    _Atomic enum writing writing; // That of the first sharer stands for all.
};

struct step {
    uint64_t number;
    int users;
    struct step *next;
    struct note notes[]; // By position.
};

// Adds the caller's note to the party's next step.
struct step *post_note(const struct party *party, struct note note);

bool all_have_entered(const struct party *party, const struct step *step);

// Of the members that share the caller's input, as far as they have come.
struct readers {
    int count;     // Those whose input it is too, with the caller.
    int absent;    // Those that have yet to enter.
    bool is_first; // The caller, by position.
    bool is_last;  // The caller has arrived after all others, and so sees their parts.
    const struct member *claimant; // One that has taken the input for its own, or NULL.
};

struct readers readers_of_input(const struct party *party, const struct step *step);

// Whether a member that has yet to enter the step has entered the caller's latest collective of
// `other`.
bool is_held_up_by(const struct party *party, const struct step *step, const struct party *other);

// Called once all have entered.
void leave_step(const struct party *party, struct step *step);
