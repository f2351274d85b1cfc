// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "runtime/network/carrier.h"

// Set before anything else runs.
extern const struct hls_carrier_client *client;

// Called once, before MPI_Init.
void prepare_open_mpi(void);

// Called before a thread enters Open MPI.
void adopt_thread(void);
