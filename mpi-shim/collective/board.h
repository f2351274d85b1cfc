// SPDX-License-Identifier: LGPL-3.0-or-later
// The memory in which a team meets. Its collectives are a series of numbered *steps*. At each one
// every member fills its own *slot*, with a little data or with the whereabouts of much, and stamps
// it with the step's number; others read the slots that they need.
//
// A member has a ring of slots, so that it can leave a broadcast or a reduction before the others
// have come. Having arrived at a step means being done with all earlier ones, which is what frees
// their slots.
//
// A small team learns that all have arrived by watching the slots. A large one counts arrivals in a
// tree of *gates*.
#pragma once

#include "mpi-shim/collective/team.h"
#include "mpi-shim/datatype/span.h"
#include "mpi-shim/op/kernels.h"
#include "runtime/order.h"

#include <stdatomic.h>

enum {
    RING_SLOTS = 8,
    LARGEST_SMALL_TEAM = 8,
    FAN = 4, // Of the tree. Some processors have a last cache for every four cores.
    SLOT_BYTES = 112,
    STAGED_BYTES = 4096,
};

// One span per member: `first` moved by a multiple of `step`, unless they are listed.
struct blocks {
    struct span first;
    ptrdiff_t step;
    struct span *list;
};

static inline struct span block_of(const struct blocks *blocks, int number) {
    if (blocks->list)
        return blocks->list[number];
    struct span block = blocks->first;
    block.base += number * blocks->step;
    return block;
}

enum slot_form {
    SLOT_POINTS,
    SLOT_HOLDS_ONE_BLOCK,
    SLOT_HOLDS_BLOCKS,
};

// Equal on members that have called the same collectives.
struct label {
    uint16_t kind : 4;
    uint16_t history : 12; // A hash of the kinds, roots and sizes of reductions so far.
};

struct slot {
    HLS_APART _Atomic uint32_t stamp;
    struct label label;
    uint8_t form;
    uint8_t block_bytes;
    uintptr_t output; // The span_shared_identity of where the member's result goes.
    union {
        char data[SLOT_BYTES];
        struct {
            struct blocks input;
            struct loan *loan; // NULL if the input is staged, when the member does not wait.
            struct span result;
        };
    };
};

// A reduction's input that is HLS data. See parts.h.
struct shared_input {
    uint64_t step;
    uintptr_t identity;
    const char *first_byte;
    uint64_t ticket; // 0 unless it may hold parts. Later members have higher ones.
    bool was_zeros;
};

struct seat {
    struct slot slots[RING_SLOTS];
    HLS_APART _Atomic uint64_t written; // The last step at which it wrote its share of HLS data.
    char *staging[RING_SLOTS];
    HLS_APART const char *calls[RING_SLOTS]; // Read only to explain a mismatch.
    struct shared_input inputs[RING_SLOTS];
    // Only in the first seat.
    HLS_APART _Atomic uint64_t steps_with_parts[RING_SLOTS];
    _Atomic uint64_t tickets;
};

struct gate {
    HLS_APART _Atomic uint32_t arrivals;
    _Atomic uint32_t stamp;
    _Alignas(max_align_t) char data[SLOT_BYTES];
};

// A member's own view.
struct team {
    struct seat *seats;
    // NULL in a small team. Else a tree per slot, and a last gate that is stamped.
    struct gate *gates;
    int gates_per_slot;
    int size;
    int member;
    bool fills_node; // All ranks of this node are members.
    MPI_Group groups[2];
    uint64_t step;    // The latest that this member has arrived at.
    uint64_t settled; // One that all have.
    struct label label;
    struct duet *duet; // NULL unless the team is of two. See duet.h.
    uint32_t duets;
    bool is_in_duet; // Its note is written, and the collective has yet to be run.
    // Collectives take turns.
    unsigned started;
    unsigned finished;
    struct background *first_queued; // The non-blocking ones whose turn has not come.
    struct background *last_queued;
    struct board *board;
    struct spread *spread; // In place of the board, if the team spans nodes.
};

struct team *team_join(MPI_Comm comm);

// The rank in MPI_COMM_WORLD.
static inline int member_rank(const struct team *team, int member) {
    int lower_size = team->groups[0]->size;
    return member < lower_size ? group_world_rank(team->groups[0], member)
                               : group_world_rank(team->groups[1], member - lower_size);
}

static inline struct slot *slot_at(const struct team *team, int member, uint64_t step) {
    return &team->seats[member].slots[step % RING_SLOTS];
}

static inline struct slot *slot_of(const struct team *team, int member) {
    return slot_at(team, member, team->step);
}

static inline bool stamp_has_reached(const _Atomic uint32_t *stamp, uint64_t step) {
    // Acquire: what the member wrote before it arrived. The ring keeps stamps close to each other.
    if ((int32_t)(atomic_load_explicit(stamp, memory_order_acquire) - (uint32_t)step) < 0)
        return false;
    hls_show_acquire(stamp);
    return true;
}

static inline bool has_arrived(const struct team *team, int member) {
    return stamp_has_reached(&slot_of(team, member)->stamp, team->step);
}

static inline struct gate *last_gate(const struct team *team, uint64_t step) {
    return &team->gates[(step % RING_SLOTS + 1) * team->gates_per_slot - 1];
}

static inline bool all_have_arrived_at(struct team *team, uint64_t step) {
    if (team->settled >= step)
        return true;
    if (team->gates && !stamp_has_reached(&last_gate(team, step)->stamp, step))
        return false;
    for (int member = 0; !team->gates && member < team->size; member++)
        if (member != team->member && !stamp_has_reached(&slot_at(team, member, step)->stamp, step))
            return false;
    team->settled = step;
    return true;
}

static inline bool all_have_arrived(struct team *team) {
    return all_have_arrived_at(team, team->step);
}

// This member's slot for the next step, or NULL while others may still be reading it.
static inline struct slot *next_slot(struct team *team) {
    uint64_t step = team->step + 1;
    if (step > RING_SLOTS && !all_have_arrived_at(team, step - RING_SLOTS + 1))
        return NULL;
    return slot_at(team, team->member, step);
}

// Copies `count` blocks of equal size into the next slot, or beside it. They total at most
// STAGED_BYTES.
void stage(struct team *team, struct slot *slot, const struct blocks *blocks, int count);

// With a kernel, a large team reduces the slots' data on its way up the tree, into the last gate.
struct arrival {
    const char *call;
    int kind;
    int root;
    bool is_awaited; // Others may be waiting for this member alone.
    kernel *kernel;
    size_t count;
};

// Stamps the next slot.
void arrive(struct team *team, const struct arrival *arrival);

static inline struct span slot_input(const struct slot *slot, int number) {
    if (slot->form == SLOT_POINTS)
        return block_of(&slot->input, number);
    size_t offset = slot->form == SLOT_HOLDS_BLOCKS ? number * slot->block_bytes : 0;
    return span_of_bytes(slot->data + offset, slot->block_bytes);
}
