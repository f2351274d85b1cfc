// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/collective/plan.h"

#include "mpi-shim/collective/spares.h"
#include "mpi-shim/p2p/protocol.h"
#include "runtime/job/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    KINDS_IN_SIGNATURE = 16
};
_Static_assert((int)EXSCAN < KINDS_IN_SIGNATURE, "a signature cannot hold every kind");

struct plan *plan_create(struct spread *spread) {
    struct plan *plan = hls_allocate(1, sizeof *plan);
    plan->spread = spread;
    return plan;
}

void plan_destroy(struct plan *plan) {
    free(plan->moves);
    free(plan);
}

void *plan_allocate(struct plan *plan, size_t bytes) {
    size_t rounded = roundup(bytes, _Alignof(max_align_t));
    if (rounded <= sizeof plan->small_buffers - plan->small_bytes) {
        plan->small_bytes += rounded;
        return plan->small_buffers + plan->small_bytes - rounded;
    }
    assert(plan->buffer_count < MOST_BUFFERS);
    return plan->buffers[plan->buffer_count++] = spare_take(bytes);
}

void plan_move(struct plan *plan, struct move move) {
    if (plan->length == plan->capacity) {
        plan->capacity = 2 * plan->capacity + 8;
        plan->moves = hls_resize(plan->moves, plan->capacity, sizeof move);
    }
    plan->moves[plan->length++] = move;
}

// What all members must agree on. It is the tag of the collective's messages, and is mixed into
// the labels of its local stages.
static int signature_of(const struct collective *collective) {
    bool has_one_size = collective->kind >= REDUCE && !comm_is_inter(collective->comm);
    uint32_t bytes = has_one_size ? (uint32_t)collective->input.first.bytes : 0;
    uint32_t digest = collective->turn * 2654435769U + (uint32_t)collective->root * 40503 + bytes;
    return (int)((digest * KINDS_IN_SIGNATURE + collective->kind) & INT_MAX);
}

static struct route route_to(const struct plan *plan, int member, int tag) {
    assert(plan->message_count < MOST_OPEN_MESSAGES);
    return (struct route){&plan->spread->whole, CONTEXT_COLLECTIVE, member, tag};
}

void start_send(struct plan *plan, int member, struct span data) {
    MPI_Request message =
        message_start_send(route_to(plan, member, signature_of(plan->collective)), data);
    plan->messages[plan->message_count++] = message;
}

// A member's messages come in the order of their receives, so any other tag shows a mistake.
void start_receive(struct plan *plan, int member, struct span room) {
    MPI_Request message = message_start_receive(route_to(plan, member, MPI_ANY_TAG), room);
    plan->messages[plan->message_count++] = message;
}

// Only in a reduction must a message fill its room exactly.
static void check_received(const struct collective *collective, const struct receive *receive) {
    const MPI_Status *status = &receive->request.status;
    bool fits = !status->MPI_ERROR && status->_ucount == receive->data.bytes;
    if (status->MPI_TAG != signature_of(collective) || (collective->kind >= REDUCE && !fits))
        stop_for_remote_mismatch(collective, status->MPI_SOURCE,
                                 status->MPI_TAG % KINDS_IN_SIGNATURE);
}

bool messages_are_done(struct plan *plan) {
    for (; plan->message_count > 0; plan->message_count--) {
        MPI_Request message = plan->messages[plan->message_count - 1];
        if (message->state == REQUEST_PENDING)
            return false;
        if (message->status.MPI_SOURCE != MPI_ANY_SOURCE) // A send has none.
            check_received(plan->collective, (struct receive *)message);
        plan->collective->error = plan->collective->error ?: message->status.MPI_ERROR;
        request_destroy(message);
    }
    return true;
}

void store_block(struct collective *collective, int member, const struct span *block) {
    struct span room = block_of(&collective->output, member - collective->sources.first);
    span_copy(&room, 0, block, 0, bytes_that_fit(collective, member, block->bytes, room.bytes));
}

static bool send(struct plan *plan, const struct move *move) {
    start_send(plan, move->member, move->from);
    return true;
}

static bool receive(struct plan *plan, const struct move *move) {
    start_receive(plan, move->member, move->to.first);
    return true;
}

static bool finish_messages(struct plan *plan, const struct move *move) {
    (void)move;
    return messages_are_done(plan);
}

static bool copy(struct plan *plan, const struct move *move) {
    (void)plan;
    if (move->to.first.base != move->from.base)
        span_copy(&move->to.first, 0, &move->from, 0, move->from.bytes);
    return true;
}

void plan_send(struct plan *plan, int member, struct span data) {
    plan_move(plan, (struct move){send, member, .from = data});
}

void plan_receive(struct plan *plan, int member, struct span room) {
    plan_move(plan, (struct move){receive, member, .to.first = room});
}

void plan_wait(struct plan *plan) {
    plan_move(plan, (struct move){.make = finish_messages});
}

void plan_copy(struct plan *plan, struct span to, struct span from) {
    plan_move(plan, (struct move){copy, .from = from, .to.first = to});
}

struct circle circle_of_leaders(const struct plan *plan, int root) {
    const struct spread *spread = plan->spread;
    const struct node_map *map = spread->map;
    struct circle circle = {map->count, .map = map, .root = root,
                            .root_position = position_of_member(spread, root)};
    int leader = member_at(&circle, map->own);
    circle.position = leader == spread->whole.rank ? map->own : NOBODY;
    while (map->members[map->starts[map->own] + circle.local_leader] != leader)
        circle.local_leader++;
    return circle;
}

struct circle circle_of_members(const struct plan *plan, struct members members, int root) {
    return (struct circle){members.count, plan->spread->whole.rank - members.first,
                           .first = members.first, .root = root,
                           .root_position = root - members.first};
}

int member_at(const struct circle *circle, int position) {
    if (position == circle->root_position)
        return circle->root;
    return circle->map ? circle->map->members[circle->map->starts[position]]
                       : circle->first + position;
}

int root_member(const struct collective *collective) {
    MPI_Comm comm = collective->comm;
    if (collective->named_root == MPI_PROC_NULL)
        return NOBODY;
    return collective->named_root == MPI_ROOT ? team_member(comm)
                                              : team_first_peer(comm) + collective->named_root;
}

static void write_plan(struct plan *plan, struct collective *collective) {
    plan->collective = collective;
    plan->bundles = NULL;
    plan->length = 0;
    plan->next_move = 0;
    plan->small_bytes = 0;
    int signature = signature_of(collective);
    plan->spread->local.team->label.history += signature + signature / KINDS_IN_SIGNATURE;
    if (collective->kind == BARRIER)
        plan_barrier(plan);
    else if (collective->kind < REDUCE)
        plan_movement(plan);
    else
        plan_reduction(plan);
    plan_wait(plan);
}

bool advance_across_nodes(struct collective *collective) {
    struct plan *plan = collective->team->spread->plan;
    if (!plan->collective)
        write_plan(plan, collective);
    for (; plan->next_move < plan->length; plan->next_move++) {
        const struct move *move = &plan->moves[plan->next_move];
        if (!move->make(plan, move))
            return false;
        plan->round = 0;
    }
    while (plan->buffer_count > 0)
        spare_keep(plan->buffers[--plan->buffer_count]);
    plan->collective = NULL;
    return true;
}
