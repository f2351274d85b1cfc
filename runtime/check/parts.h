// SPDX-License-Identifier: LGPL-3.0-or-later
// Pages that ranks write outside regions: those of `concurrent` data, and of blocks that are one
// rank's own business. They are guarded like all others until the first such write, which
// *releases* them, and a region that writes them guards them again.
//
// Between those, each rank's own copy would hold what was there at the release, and the rank's
// parts. A reduction needs all those copies, and they can be told only if what was there is zeros.
#pragma once

#include "runtime/check/ranges.h"

// `has_edges` makes every write to the first and the last page fault.
void release_pages(struct range pages, bool has_edges);

// For a write by a region. Guards the released pages that touch `range` again.
void reclaim_pages(struct range range);

// Without keys, a region's writes to released pages would not fault.
void seal_released_pages(void);

// For a write by MPI. A variable that is sealed because nothing has written it is no longer so.
void unseal_unwritten(const char *address);

// For a block that is freed.
void forget_pages(struct range pages);
