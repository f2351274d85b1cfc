// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/mpi/steps.h"

#include "runtime/registry/shared.h"

#include <stdlib.h>

struct step *post_note(const struct party *party, struct note note) {
    struct board *board = party->board;
    uint64_t number = party->seat->entered + 1;
    pthread_mutex_lock(&board->lock);
    struct step *step = board->steps;
    while (step && step->number != number)
        step = step->next;
    if (!step) {
        step = hls_allocate_common(1, sizeof *step + party->count * sizeof note);
        *step = (struct step){number, .next = board->steps};
        board->steps = step;
    }
    note.arrival = step->users++;
    step->notes[party->position] = note;
    pthread_mutex_unlock(&board->lock);
    return step;
}

bool all_have_entered(const struct party *party, const struct step *step) {
    for (int position = 0; position < party->count; position++)
        if (party->board->seats[position].entered < step->number)
            return false;
    return true;
}

struct readers readers_of_input(const struct party *party, const struct step *step) {
    const struct note *own = &step->notes[party->position];
    struct readers readers = {.is_first = true, .is_last = true};
    pthread_mutex_lock(&party->board->lock);
    for (int position = 0; position < party->count; position++) {
        const struct note *note = &step->notes[position];
        if (note->input == own->input) {
            readers.count++;
            readers.is_first &= note >= own;
            readers.is_last &= note->arrival <= own->arrival;
            if (note->is_claimed)
                readers.claimant = &party->members[position];
        } else if (!note->input && party->board->seats[position].entered < step->number) {
            readers.absent += hls_is_sharer(own->input, party->members[position].index);
        }
    }
    pthread_mutex_unlock(&party->board->lock);
    readers.is_last &= readers.absent == 0;
    return readers;
}

// The other seat is read first, since the member may be passing through both.
bool is_held_up_by(const struct party *party, const struct step *step, const struct party *other) {
    for (int here = 0, there = 0; here < party->count && there < other->count;) {
        int order = party->members[here].index - other->members[there].index;
        if (order == 0 && other->board->seats[there].entered >= other->seat->entered &&
            party->board->seats[here].entered < step->number)
            return true;
        here += order <= 0;
        there += order >= 0;
    }
    return false;
}

void leave_step(const struct party *party, struct step *step) {
    struct board *board = party->board;
    pthread_mutex_lock(&board->lock);
    if (--step->users == 0) {
        struct step **link = &board->steps;
        while (*link != step)
            link = &(*link)->next;
        *link = step->next;
        free(step);
    }
    pthread_mutex_unlock(&board->lock);
}
