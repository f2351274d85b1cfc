// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/collective/duet.h"

#include "runtime/job/job.h"

static struct note *note_of(const struct team *team, int member) {
    return &team->duet->notes[(team->duets + member) % 2];
}

static void write_note(const struct collective *collective) {
    struct team *team = collective->team;
    const struct span *input = &collective->input.first;
    if (__builtin_expect(hls_call_has_written, false))
        hls_check_call_meets();
    team->duets++;
    struct note *note = note_of(team, team->member);
    copy_bytes(note->operand, input->base, input->bytes);
    note->label = team->label;
    note->kind = collective->kind;
    note->bytes = input->bytes;
    hls_show_release(&note->number);
    atomic_store_explicit(&note->number, team->duets, memory_order_release);
    if (hls_prepare_to_ring())
        hls_ring_prepared(hls_index_of(member_rank(team, !team->member)));
}

// The board serves what does not fit a duet, and explains a mismatch.
__attribute__((cold)) static bool go_to_board(struct collective *collective) {
    collective->advance = collective->kind == BARRIER ? advance_barrier : advance_reduction;
    collective->phase = 0;
    return collective->advance(collective);
}

static bool finish(struct collective *collective, const struct note *note) {
    const struct team *team = collective->team;
    const struct span *own = &collective->input.first;
    hls_show_acquire(&note->number);
    if (memcmp(&note->label, &team->label, sizeof note->label) != 0 ||
        note->kind != collective->kind || note->bytes != own->bytes)
        return go_to_board(collective);
    if (own->bytes > 0)
        collective->reducer.kernel(collective->output.first.base,
                                   team->member ? note->operand : own->base,
                                   team->member ? own->base : note->operand, collective->count);
    return true;
}

bool advance_duet(struct collective *collective) {
    struct team *team = collective->team;
    if (collective->phase == 0)
        write_note(collective);
    else
        hls_leave_time_to_answer();
    collective->phase = 1;
    int other = !team->member;
    struct note *note = note_of(team, other);
    if (HLS_LOAD_TO_ANSWER(&note->number) == team->duets)
        return finish(collective, note);
    if (!stamp_has_reached(&slot_at(team, other, team->step + 1)->stamp, team->step + 1))
        return false;
    if (note->number == team->duets) // It has been here, and has gone on.
        return finish(collective, note);
    // It cannot look for this note before we have met on the board.
    note_of(team, team->member)->number = team->duets - 1;
    team->duets--;
    return go_to_board(collective);
}
