// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/job/memory.h"

// Lengthens an array, which starts as NULL, and gives the address of the new element.
#define APPEND(array, count) \
    ((array) = make_room(array, count, sizeof(typeof(*(array)))), &(array)[(count)++])

// The room doubles whenever the count reaches a power of two.
static inline void *make_room(void *array, size_t count, size_t size) {
    return count & (count - 1) ? array : hls_resize(array, 2 * count ?: 1, size);
}
