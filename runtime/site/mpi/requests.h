// SPDX-License-Identifier: LGPL-3.0-or-later
// An exchange that does not block has more to do when the MPI has finished. So the program gets a
// generalized request, and each call that tests or waits first moves the exchanges on.
#pragma once

#include "runtime/site/mpi/exchange.h"

// Takes what the MPI's call has returned, and replaces its request. `exchange` may be NULL.
int defer_exchange(struct exchange *exchange, int error, MPI_Request *request);

void advance_exchanges(void);
