// SPDX-License-Identifier: LGPL-3.0-or-later
// Persistent collectives. The program has the MPI's own request, which was made with the buffers
// that the exchange has chosen, so it matches that of a member with private buffers. Members may
// start them in any order, so each has a party of its own that counts its starts.
#pragma once

#include "runtime/site/mpi/exchange.h"

// These bracket the MPI's making of the request. The first changes the buffers to those that the
// MPI is to get. The second takes its result, and returns `error`.
struct persistent *plan_persistent(const struct call *call, const void **input, void **output);
int keep_persistent(struct persistent *persistent, int error, const MPI_Request *request);
