// SPDX-License-Identifier: LGPL-3.0-or-later
// An exchange that does not block has more to do when the MPI has finished. So each call that tests
// or waits first moves the exchanges on, and the program's request completes only with its
// exchange.
#pragma once

#include "runtime/site/mpi/exchange.h"

// Takes what the MPI's call has returned, and replaces its request by a generalized one. `exchange`
// may be NULL, and is freed in the end.
int defer_exchange(struct exchange *exchange, int error, MPI_Request *request);

// Takes what MPI_Start has returned. A persistent request cannot be replaced, so it is *withheld*:
// until the exchange has finished, the MPI's tests get a null request in its place.
void follow_exchange(struct exchange *exchange, int error, MPI_Request request);

// Returns once the request is not withheld.
void await_exchange(MPI_Request request);

void advance_exchanges(void);
