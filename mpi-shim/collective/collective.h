// SPDX-License-Identifier: LGPL-3.0-or-later
// A collective in progress. Each algorithm is written once, as a function that goes as far as it
// can without waiting. A blocking call repeats that on its stack; for the others, progress does.
#pragma once

#include "mpi-shim/collective/board.h"
#include "mpi-shim/op/op.h"
#include "mpi-shim/p2p/split_copy.h"
#include "runtime/sync/wait.h"

// Members must agree on it. The variants with varying counts are of the same kind.
enum kind {
    BARRIER,
    BCAST,
    GATHER,
    SCATTER,
    ALLGATHER,
    ALLTOALL,
    REDUCE,
    ALLREDUCE,
    REDUCE_SCATTER,
    SCAN,
    EXSCAN,
};

// A member's own buffer, while others read it.
struct loan {
    _Atomic int returns;
    // A sole reader may ask the member to do half of the copying.
    _Atomic bool wants_help;
    int reader; // Its index.
    struct span to;
    struct span from;
    struct split_copy copy;
};

struct members {
    int first;
    int count;
};

// For whom a broadcast or a gather is.
enum audience {
    PEERS,      // As MPI has it.
    WHOLE_TEAM, // Even both groups of an intercommunicator.
    EACH_NODE,  // Likewise, with the first member of each node as its root.
};

struct collective {
    enum kind kind;
    int root; // Where all members give the same, and otherwise 0.
    MPI_Comm comm;
    MPI_Request *request; // NULL for a blocking call.
    bool (*advance)(struct collective *collective);

    struct blocks input;  // Block n is for the peer of rank n.
    struct blocks output; // Block n is from source n.
    int input_count;
    struct members sources;
    int named_root; // As the call gave it.
    union {
        struct {
            int readers; // Of the input, besides the member itself.
            bool is_sole_reader;
            enum audience audience;
        };
        struct {
            size_t count; // Of the items that the result has.
            size_t first_item;
            struct members outputs;
            bool *zeroed; // NULL, or for each source whether zeros stand for its input.
        };
    };
    struct reducer reducer;

    const char *call; // The function that the program called, which may be MPI_Comm_dup, say.
    struct team *team;
    unsigned turn;
    int phase;
    int cursor;
    int error;
    uintptr_t identity; // Of the output.
    int sharers;        // The members with that same output, if it is HLS data.
    int sharer_position;
    struct loan *loan;

    // What must last as long as the operation.
    char *scratch;
    MPI_Datatype *held_types;
    int held_count;
};

// Runs or starts the collective, unless describing it has led to `error`, and releases it.
int collective_run(struct collective *collective, int error);

void collective_release(struct collective *collective);

struct collective broadcast_from_first(MPI_Comm comm, void *data, size_t bytes,
                                       enum audience audience);

// For MPI_IN_PLACE, where results would overwrite what others have yet to read.
void copy_input_from(struct collective *collective, const struct blocks *blocks, int count);

struct role {
    bool is_root;
    bool is_peer; // Of the root: any member of an intracommunicator, or of the other group.
    int root;     // A member, if `is_peer`.
};
int find_role(struct collective *collective, int root, struct role *role);

static inline struct members peers_of(MPI_Comm comm) {
    return (struct members){team_first_peer(comm), comm->peers->size};
}

_Noreturn void stop_for_mismatch(const struct collective *collective, int member);
hls_explainer explain_collective;

// The slot of a member that has arrived.
static inline const struct slot *read_slot(const struct collective *collective, int member) {
    const struct slot *slot = slot_of(collective->team, member);
    if (__builtin_expect(memcmp(&slot->label, &collective->team->label, sizeof slot->label) != 0,
                         false))
        stop_for_mismatch(collective, member);
    return slot;
}

// That member's input to a reduction. Members read each other's buffers, so the sizes must agree.
// The root of an intercommunicator has only an output.
static inline struct span read_operand(const struct collective *collective, int member) {
    struct span operand = slot_input(read_slot(collective, member), 0);
    if (__builtin_expect(operand.bytes !=
                             (collective->input.first.bytes ?: collective->output.first.bytes),
                         false))
        stop_for_mismatch(collective, member);
    return operand;
}

// Of a block from that member. It is an error if the room is smaller.
static inline size_t bytes_that_fit(struct collective *collective, int member, size_t bytes,
                                    size_t room) {
    if (__builtin_expect(bytes <= room, true))
        return bytes;
    collective->error = mpi_error(MPI_ERR_TRUNCATE, "%zu bytes from rank %d met a buffer of %zu",
                                  bytes, member_rank(collective->team, member), room);
    return room;
}

// The algorithms.
bool advance_barrier(struct collective *collective);
bool advance_movement(struct collective *collective);
bool advance_reduction(struct collective *collective);
