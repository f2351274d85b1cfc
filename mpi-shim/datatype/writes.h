// SPDX-License-Identifier: LGPL-3.0-or-later
// Tells the checks of the HLS data that a call other than a collective writes.
#pragma once

#include "mpi-shim/datatype/span.h"
#include "runtime/check/check.h"

void announce_shared_write(const struct span *span, int index);

// `index` is the rank whose own copy would be written.
#define ANNOUNCE_WRITE(span, index) HLS_IF_CHECKING(announce_shared_write(span, index))
