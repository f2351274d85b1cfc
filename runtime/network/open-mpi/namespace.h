// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "runtime/network/carrier.h"

const struct hls_carrier_client *client(void);

// Called before a thread enters Open MPI.
void adopt_thread(void);

// Has the end of the next write of so many bytes to a socket wait for the write after it, or else
// for the second function.
void cork_next_write(size_t least_bytes);
void uncork(void);

// See struct hls_carrier.
long change_mappings(long number, const long with[6], int *error);
