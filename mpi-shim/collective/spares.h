// SPDX-License-Identifier: LGPL-3.0-or-later
// Memory for one collective. malloc would give large blocks back to the kernel after each, and the
// next would fault them in again, so a rank keeps a few.
#pragma once

#include <stddef.h>

enum {
    SMALLEST_SPARE = 16 << 10,
    MOST_SPARE_BYTES = 4 << 20,
};

void *spare_take(size_t bytes);

// The block may be one that another rank took.
void spare_keep(void *block);
