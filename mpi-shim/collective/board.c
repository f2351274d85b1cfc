// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/collective/board.h"

#include "mpi-shim/collective/duet.h"
#include "mpi-shim/collective/spread.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/sync/wait.h"
#include "runtime/transport/keyed-memory.h"

#include <stdlib.h>
#include <sys/param.h>

// The gates follow the seats.
struct board {
    _Atomic int departures;
    struct duet duet;
    struct seat seats[];
};

static int count_gates(int size) {
    if (size <= LARGEST_SMALL_TEAM)
        return 0;
    int count = 1;
    for (int width = size; width > 1; width = howmany(width, FAN))
        count += howmany(width, FAN);
    return count;
}

struct team *team_join(MPI_Comm comm) {
    int size = team_size(comm);
    if (members_on_node(comm) < size)
        return spread_join(comm);
    int gates = count_gates(size);
    struct board *board = hls_keyed_memory_join(comm->context + CONTEXT_COLLECTIVE,
                                                sizeof *board + size * sizeof(struct seat) +
                                                    RING_SLOTS * gates * sizeof(struct gate));
    bool is_lower = team_first_local(comm) == 0;
    comm->team = hls_allocate(1, sizeof *comm->team);
    *comm->team = (struct team){
        .seats = board->seats,
        .gates = gates ? (struct gate *)&board->seats[size] : NULL,
        .gates_per_slot = gates,
        .size = size,
        .member = team_member(comm),
        .fills_node = size == hls_job->node_size,
        .groups = {is_lower ? comm->group : comm->peers, is_lower ? comm->peers : comm->group},
        .duet = size == 2 && !comm_is_inter(comm) ? &board->duet : NULL,
        .board = board,
    };
    return comm->team;
}

static bool is_last_to_leave(const struct team *team) {
    hls_show_release(&team->board->departures);
    bool is_last = ++team->board->departures == team->size;
    hls_show_acquire(&team->board->departures);
    return is_last;
}

void team_leave(MPI_Comm comm) {
    if (members_on_node(comm) < team_size(comm)) {
        spread_leave(comm);
        return;
    }
    struct team *team = comm->team;
    // Until the last has left, one may still be reading what another staged.
    if (team && is_last_to_leave(team))
        for (int member = 0; member < team->size; member++)
            for (int i = 0; i < RING_SLOTS; i++)
                free(team->seats[member].staging[i]);
    free(team);
    hls_keyed_memory_leave(comm->context + CONTEXT_COLLECTIVE, team_size(comm));
}

void stage(struct team *team, struct slot *slot, const struct blocks *blocks, int count) {
    size_t bytes = blocks->first.bytes;
    struct span room = span_of_bytes(slot->data, count * bytes);
    if (room.bytes <= SLOT_BYTES) {
        slot->form = count > 1 ? SLOT_HOLDS_BLOCKS : SLOT_HOLDS_ONE_BLOCK;
        slot->block_bytes = bytes;
    } else {
        char **staging = &team->seats[team->member].staging[(team->step + 1) % RING_SLOTS];
        room.base = *staging ?: (*staging = hls_allocate_apart(STAGED_BYTES, 1));
        slot->form = SLOT_POINTS;
        slot->input = (struct blocks){span_of_bytes(room.base, bytes),
                                      .step = count > 1 ? (ptrdiff_t)bytes : 0};
        slot->loan = NULL;
    }
    for (int i = 0; i < count && bytes > 0; i++) {
        struct span block = block_of(blocks, i);
        span_copy(&room, i * bytes, &block, 0, bytes);
    }
}

// The last to reach a gate goes on to the next, and nobody waits on the way. Operands are combined
// in the order of the members, whoever does it. Returns whether this member is the last of all.
static bool climb(const struct team *team, const struct arrival *arrival) {
    struct gate *level = &team->gates[team->step % RING_SLOTS * team->gates_per_slot];
    const char *operands = slot_of(team, 0)->data;
    size_t spacing = sizeof(struct seat);
    int position = team->member;
    for (int width = team->size; width > 1; width = howmany(width, FAN)) {
        position /= FAN;
        struct gate *gate = &level[position];
        unsigned arity = MIN(FAN, width - position * FAN);
        hls_show_release(&gate->arrivals);
        // Releases this member's writes, and acquires those of earlier arrivals to pass them on.
        if (atomic_fetch_add_explicit(&gate->arrivals, 1, memory_order_acq_rel) + 1 < arity)
            return false;
        hls_show_acquire(&gate->arrivals);
        atomic_store_explicit(&gate->arrivals, 0, memory_order_relaxed);
        operands += position * FAN * spacing;
        if (arrival->kernel)
            memcpy(gate->data, operands, SLOT_BYTES);
        for (unsigned i = 1; arrival->kernel && i < arity; i++)
            arrival->kernel(gate->data, gate->data, operands + i * spacing, arrival->count);
        operands = level->data;
        spacing = sizeof *gate;
        level += howmany(width, FAN);
    }
    if (arrival->kernel)
        memcpy(level->data, operands, SLOT_BYTES);
    hls_show_release(&level->stamp);
    atomic_store_explicit(&level->stamp, team->step, memory_order_release);
    return true;
}

void arrive(struct team *team, const struct arrival *arrival) {
    if (__builtin_expect(hls_call_has_written, false))
        hls_check_call_meets();
    team->step++;
    team->label =
        (struct label){arrival->kind, 5 * team->label.history + 16 * arrival->kind + arrival->root};
    slot_of(team, team->member)->label = team->label;
    team->seats[team->member].calls[team->step % RING_SLOTS] = arrival->call;
    hls_show_release(&slot_of(team, team->member)->stamp);
    // Release: publishes the slot, and hands back what this member read at earlier steps.
    atomic_store_explicit(&slot_of(team, team->member)->stamp, team->step, memory_order_release);
    if (team->gates && !climb(team, arrival) && !arrival->is_awaited)
        return;
    if (!hls_prepare_to_ring())
        return;
    for (int member = 0; member < team->size; member++)
        if (member != team->member)
            hls_ring_prepared(hls_index_of(member_rank(team, member)));
}
