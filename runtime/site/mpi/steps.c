// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/mpi/steps.h"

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
    step->users++;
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
