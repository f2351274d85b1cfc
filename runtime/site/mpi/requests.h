// SPDX-License-Identifier: LGPL-3.0-or-later
// An exchange that does not block has more to do when the MPI has finished. So each call that tests
// or waits first moves the exchanges on, and the program's request completes only with its
// exchange.
//
// A reduction that cannot take its input yet is *postponed*, and *launched* when it is moved on.
// Other ranks need that, so meanwhile a message that blocks polls, and a call that cannot first
// waits for the launch. That wait may be what holds up the other members, so it ends if the seats
// show as much, and after a while the reduction may guess what they will give.
#pragma once

#include "runtime/site/mpi/exchange.h"

// Takes what the MPI's call has returned, and replaces its request by a generalized one. `exchange`
// may be NULL, and is freed in the end.
int defer_exchange(struct exchange *exchange, int error, MPI_Request *request);

// Takes the input, unless the exchange must be postponed. `exchange` may be NULL.
bool is_ready_for_mpi(struct exchange *exchange);

typedef int launcher(const struct call *call, const void *input, void *output,
                     MPI_Request *request);

// How to give the MPI a reduction later. A persistent one has only the function.
struct launch {
    launcher *function;
    const void *input;
    void *output;
};

// In place of the MPI's call and of defer_exchange, or with `is_persistent` of the next.
int postpone_exchange(struct exchange *exchange, struct launch launch, MPI_Request *request,
                      bool is_persistent);

// Takes what MPI_Start has returned. A persistent request cannot be replaced, so it is *withheld*:
// until the exchange has finished, the MPI's tests get a null request in its place.
void follow_exchange(struct exchange *exchange, int error, MPI_Request request);

// Returns once the request is not withheld.
void await_exchange(MPI_Request request);

void advance_exchanges(void);

extern __attribute__((visibility("hidden"))) _Atomic int postponed_count;

// Returns once none of that party is postponed, or with NULL of any.
void await_launches(const struct party *party);

// The same for a collective that blocks, and which the caller has entered.
void await_launches_before(const struct party *entered);

#define AFTER_LAUNCHES(Name, parameters, arguments)                   \
    INTERCEPT_UNLESS(Name, parameters, arguments, !postponed_count) { \
        await_launches(NULL);                                         \
        return real_##Name arguments;                                 \
    }

// Has the MPI poll its network.
void poll_mpi(void);
