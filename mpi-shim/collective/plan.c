// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/collective/plan.h"

#include "mpi-shim/p2p/message.h"
#include "mpi-shim/request/request.h"
#include "runtime/job/memory.h"

#include <assert.h>
#include <stdlib.h>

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
    assert(plan->buffer_count < MOST_BUFFERS);
    return plan->buffers[plan->buffer_count++] = hls_resize(NULL, bytes, 1);
}

void plan_move(struct plan *plan, struct move move) {
    if (plan->length == plan->capacity) {
        plan->capacity = 2 * plan->capacity + 8;
        plan->moves = hls_resize(plan->moves, plan->capacity, sizeof move);
    }
    plan->moves[plan->length++] = move;
}

static struct route route_to(const struct plan *plan, int member) {
    assert(plan->message_count < MOST_OPEN_MESSAGES);
    return (struct route){&plan->spread->whole, CONTEXT_COLLECTIVE, member,
                          MPI_ANY_TAG - 1 - (int)plan->collective->kind};
}

void start_send(struct plan *plan, int member, struct span data) {
    MPI_Request message = message_start_send(route_to(plan, member), data);
    plan->messages[plan->message_count++] = message;
}

void start_receive(struct plan *plan, int member, struct span room) {
    MPI_Request message = message_start_receive(route_to(plan, member), room);
    plan->messages[plan->message_count++] = message;
}

bool messages_are_done(struct plan *plan) {
    for (; plan->message_count > 0; plan->message_count--) {
        MPI_Request message = plan->messages[plan->message_count - 1];
        if (message->state == REQUEST_PENDING)
            return false;
        plan->collective->error = plan->collective->error ?: message->status.MPI_ERROR;
        request_destroy(message);
    }
    return true;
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
    plan->length = 0;
    plan->next_move = 0;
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
        free(plan->buffers[--plan->buffer_count]);
    plan->collective = NULL;
    return true;
}
