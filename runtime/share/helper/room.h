// SPDX-License-Identifier: LGPL-3.0-or-later
// How much more memory the job can take before the kernel kills it: under its control group's
// limit, and on the node. Each helper looks for itself, since the keeper too may lag.
#pragma once

#include "runtime/share/protocol.h"

void start_room(const struct welcome *welcome);

// The cache of files counts as room, since the kernel drops that first.
int64_t measure_room(void);

// How many threads of the job may be filling memory at once.
int64_t count_fillers(void);
