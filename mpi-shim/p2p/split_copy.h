// SPDX-License-Identifier: LGPL-3.0-or-later
// One copy shared by two ranks. The lower rank takes chunks from the front and the higher from
// the back, so that each keeps meeting the same half, which stays in its cache. If the helper is
// busy elsewhere, the leader ends up with all the chunks.
#pragma once

#include "mpi-shim/datatype/span.h"

#include <stdatomic.h>

// Zeroed beforehand. It must outlive both calls.
struct split_copy {
    _Atomic size_t chunks_taken;
    _Atomic size_t chunks_helped;
};

bool split_copy_pays(size_t bytes);

// Both copy `to->bytes`. The first returns when all have arrived, the second when none is left to
// take. `partner` is the other rank's index.
void split_copy_lead(struct split_copy *copy, const struct span *to, const struct span *from,
                     int partner);
void split_copy_help(struct split_copy *copy, const struct span *to, const struct span *from,
                     int partner);
