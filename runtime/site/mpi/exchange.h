// SPDX-License-Identifier: LGPL-3.0-or-later
// A member's part in a collective that has HLS buffers. It gives what separate copies would. The
// *sharers* are the members whose output is the same bytes. Those are written after all of the
// party have entered, and no sharer leaves before that.
//
// The MPI may use an output for scratch, and members with private buffers must see nothing of us.
// So in general it works on a private *stage*, and one sharer copies that to the HLS data. The
// common calls that block need no stage:
//
//   - A broadcast writes nothing but its result, so all sharers can receive into the same bytes.
//   - An output that has no other sharer is written directly, unless it is a reduction's.
//   - Where all members are sharers, a broadcast and a gather in place have nothing left to do, and
//     a reduction goes through a small stage, piece by piece.
//
// An output that is mixed can have no stage, so only the first two can take it.
#pragma once

#include "runtime/site/mpi/operands.h"

struct exchange;

// Enters the collective, and changes the buffers to those that the MPI is to get. Returns NULL if
// nothing remains to be done after its call.
struct exchange *begin_exchange(const struct call *call, const void **input, void **output);

// The two halves of that, for a persistent collective. The first chooses the buffers for good, and
// the second enters it at each start.
struct exchange *plan_exchange(const struct call *call, struct party *party, const void **input,
                               void **output);
void start_exchange(struct exchange *exchange);

// Called after either in a call that does not block, and until it returns true. Only then may the
// MPI get the call. It fails only for the first to enter with an input that has parts: that may be
// a slice of its own, or else what all of them reduce, and only the next to enter tells which.
// A guess is the former if the variable has room for such a slice for each rank, else the latter.
enum guessing {
    NO_GUESS,
    GUESS_UNLESS_ROOM,
    ANY_GUESS,
};
bool try_to_take_input(struct exchange *exchange, enum guessing guessing);

// Whether a member needs the caller's latest collective of `other` before it can enter this one.
bool comes_after(const struct exchange *exchange, const struct party *other);

const struct call *call_of(const struct exchange *exchange);
struct party *party_in(const struct exchange *exchange);

// Whether the MPI's function must be called at all.
bool needs_mpi(const struct exchange *exchange);

// Called once the MPI has finished. Returns whether the exchange has too.
bool try_to_finish(struct exchange *exchange, bool has_failed);

void free_exchange(struct exchange *exchange);

// Those two for a call that blocks. It takes NULL too, and returns `error`.
int finish_exchange(struct exchange *exchange, int error);
