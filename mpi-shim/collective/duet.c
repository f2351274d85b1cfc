// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/collective/duet.h"

// The board serves what does not fit a duet, and explains a mismatch.
__attribute__((cold)) static bool go_to_board(struct collective *collective) {
    collective->advance = collective->kind == BARRIER ? advance_barrier : advance_reduction;
    return collective->advance(collective);
}

static bool finish(struct collective *collective) {
    const struct span *input = &collective->input.first;
    struct duet_call call = {collective->kind, input->base,       collective->output.first.base,
                             input->bytes,     collective->count, collective->reducer.kernel};
    return finish_duet(collective->team, &call) || go_to_board(collective);
}

bool advance_duet(struct collective *collective) {
    struct team *team = collective->team;
    int other = !team->member;
    struct note *note = note_of(team, other);
    if (HLS_LOAD_TO_ANSWER(&note->number) == team->duets)
        return finish(collective);
    if (!stamp_has_reached(&slot_at(team, other, team->step + 1)->stamp, team->step + 1))
        return false;
    if (note->number == team->duets) // It has been here, and has gone on.
        return finish(collective);
    // It cannot look for this note before we have met on the board.
    note_of(team, team->member)->number = team->duets - 1;
    team->duets--;
    return go_to_board(collective);
}
