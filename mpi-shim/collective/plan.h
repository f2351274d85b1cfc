// SPDX-License-Identifier: LGPL-3.0-or-later
// A collective across nodes is first written down as a *plan*, a list of moves, by code that reads
// like the blocking algorithm. Making the moves never waits, so the non-blocking call is the same.
// Collectives take turns, so a member needs one plan per communicator.
//
// Most plans have a stage inside each node, and one between a *leader* of each.
#pragma once

#include "mpi-shim/collective/spread.h"

enum {
    MOST_OPEN_MESSAGES = 128,
    MOST_BUFFERS = 4,
    NOBODY = -1,
};

struct plan;
struct move;

// Returns false to be called again later.
typedef bool mover(struct plan *plan, const struct move *move);

struct move {
    mover *make;
    int member;
    enum kind kind;
    size_t count;
    struct span from;
    struct blocks to;
};

struct plan {
    struct spread *spread;
    struct collective *collective;
    struct move *moves;
    int capacity;
    int length;
    int next_move;
    int round; // For the move in progress.
    MPI_Request messages[MOST_OPEN_MESSAGES];
    int message_count;
    void *buffers[MOST_BUFFERS];
    int buffer_count;
    size_t small_bytes;
    _Alignas(max_align_t) char small_buffers[512];
    struct collective local;
    struct span result; // See plan_delivery.
    struct loan loan;
    struct bundles *bundles; // NULL, unless the collective has some.
};

struct plan *plan_create(struct spread *spread);
void plan_destroy(struct plan *plan);

// Memory that lasts until the collective is over.
void *plan_allocate(struct plan *plan, size_t bytes);

void plan_move(struct plan *plan, struct move move);

// Messages are open until the next plan_wait, or the end.
void plan_send(struct plan *plan, int member, struct span data);
void plan_receive(struct plan *plan, int member, struct span room);
void plan_wait(struct plan *plan);

// The same at once, for movers.
void start_send(struct plan *plan, int member, struct span data);
void start_receive(struct plan *plan, int member, struct span room);
bool messages_are_done(struct plan *plan);

// Puts that member's block into the output, if it has come without a message of its own.
void store_block(struct collective *collective, int member, const struct span *block);

void plan_copy(struct plan *plan, struct span to, struct span from);

// Collectives of the local team. `root` is a member of that.
void plan_local_barrier(struct plan *plan);
void plan_local_broadcast(struct plan *plan, int root, struct span from, struct span to);
void plan_local_gather(struct plan *plan, int root, struct span from, struct blocks to);
// The root's blocks are of one size, and follow each other.
void plan_local_scatter(struct plan *plan, int root, struct span first, struct span to);
void plan_local_reduce(struct plan *plan, int root, size_t count, struct span to);

// For a reduction without a local stage, which cannot put parts together. See parts.h.
void plan_comparison_of_inputs(struct plan *plan);

// For the root of the next of those: waits until the others have entered it.
void plan_await_others(struct plan *plan);

// All members of the local team do this before they write their own outputs. If that is HLS data,
// it waits for the others and finds the sharers.
void plan_claim_output(struct plan *plan);

// Has `unpack` write each output from the `result` of the first local member or, if `is_own`, from
// the member's own. It is called for only one of any sharers.
void plan_delivery(struct plan *plan, mover *unpack, bool is_own);

// Those who take part in the stage between nodes, by *position*.
struct circle {
    int count;
    int position;               // The member's own, or NOBODY.
    const struct node_map *map; // NULL if they are all members from `first` on.
    int first;
    int root; // It leads its node, if there is one.
    int root_position;
    int local_leader; // A member of the local team.
};

struct circle circle_of_leaders(const struct plan *plan, int root);
struct circle circle_of_members(const struct plan *plan, struct members members, int root);
int member_at(const struct circle *circle, int position);

// Down a binomial tree from the root's position.
void plan_tree_broadcast(struct plan *plan, const struct circle *circle, struct span data);

// The member that the call names as its root, or NOBODY.
int root_member(const struct collective *collective);

void plan_barrier(struct plan *plan);
void plan_movement(struct plan *plan);
void plan_reduction(struct plan *plan);
