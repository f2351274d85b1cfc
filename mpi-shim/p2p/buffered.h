// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "mpi-shim/p2p/message.h"

// Copies the data and sends that, if the attached buffer has room for it.
int buffered_send(const struct route *route, const struct span *data);
