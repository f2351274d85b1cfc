// SPDX-License-Identifier: LGPL-3.0-or-later
// A *party* is the members of a communicator that are in this process's group. They have a *board*
// in common memory, where each counts the collectives that it has entered. That is all that a
// collective on private buffers does, and it lets those with HLS buffers know who is yet to come.
//
// The members find their board without a message: each derives its name from that of the
// communicator's parent, and from how many children that has had.
#pragma once

#include "runtime/check/check.h"
#include "runtime/site/mpi/layer.h"

struct seat {
    HLS_APART _Atomic uint64_t entered;
    // Only on the board of a window.
    char *base;    // NULL unless it is HLS data.
    MPI_Aint unit; // 0 unless it is that or dynamic.
    int rank;
};

struct board {
    uint64_t name;
    int users;            // The members that have yet to leave it.
    pthread_mutex_t lock; // Guards the steps.
    struct step *steps;
    struct seat seats[];
};

struct member {
    int index;
    bool is_remote; // In the other group of an intercommunicator.
};

struct party {
    _Atomic MPI_Comm comm; // Or NO_COMM, if it is not in the cache.
    struct seat *seat;
    int index;
    bool is_whole; // It has all of the group.
    bool is_inter;
    int rank;
    int size;
    int peers; // The size of the remote group, or else `size`.
    int count;
    int position;
    struct member *members; // In the order of their indices.
    struct board *board;
    uint64_t children;
    _Atomic int users;
    _Atomic int postponed_count;
    struct party *next_spare;
};

// No call is given this, not even by mistake.
#define NO_COMM ((MPI_Comm)-1)

enum {
    CACHE_BITS = 6
};

// No entry is NULL.
extern __attribute__((visibility("hidden"))) struct party *_Atomic cached_parties[1 << CACHE_BITS];

// Called whenever MPI has started, where ranks share, and when it has ended.
void start_parties(void);
void stop_parties(void);

struct party *look_up_party(MPI_Comm comm);

static inline struct party *_Atomic *cache_entry_of(MPI_Comm comm) {
    return &cached_parties[hash_of_handle((uintptr_t)comm, CACHE_BITS)];
}

// NULL where nothing is shared, and for MPI_COMM_NULL.
static inline struct party *party_of(MPI_Comm comm) {
    struct party *party = *cache_entry_of(comm);
    return party->comm == comm ? party : look_up_party(comm);
}

// All members call it, as a collective of the parent.
struct party *duplicate_party(struct party *parent);

// For a collective that outlasts its communicator.
void retain_party(struct party *party);
void release_party(struct party *party);

static inline void count_collective(bool is_whole) {
    if (__builtin_expect(is_whole, true)) {
        hls_process_epochs.begun.whole++;
        hls_process_epochs.begun.partial = 0;
    } else {
        hls_process_epochs.begun.partial++;
    }
}

static inline void take_seat(struct seat *seat) {
    // Release: what this member has written, and that it has done reading.
    atomic_store_explicit(&seat->entered,
                          atomic_load_explicit(&seat->entered, memory_order_relaxed) + 1,
                          memory_order_release);
}

// `call` is the name of one that blocks, and otherwise NULL. The second does not wait for those
// that are postponed.
void enter_collective(const struct party *party, const char *call);
void announce_collective(const struct party *party);

// These two are for a collective that has no HLS buffer. The second does only the common case, and
// returns whether it was that.
void pass_collective(MPI_Comm comm, const char *call);

__attribute__((always_inline)) static inline bool pass_quickly(MPI_Comm comm) {
    const struct party *party = *cache_entry_of(comm);
    if (__builtin_expect(party->comm != comm, false))
        return !hls_ranks_are_processes();
    if (__builtin_expect(hls_current_heap || !hls_checks_are_idle(), false))
        return false;
    count_collective(party->is_whole);
    take_seat(party->seat);
    return true;
}
