// SPDX-License-Identifier: LGPL-3.0-or-later
// A table may be made of many small blocks, its rows. When one place in the code has asked for many
// blocks of one size, the further ones are laid end to end in *slabs*, the same way in every rank.
//
// A row's room is not used again: its pages go back to the kernel, and a series whose rows are
// freed while it grows returns to the program's allocator.
#pragma once

#include "runtime/share/program/blocks.h"

#include <stdatomic.h>

enum {
    SMALLEST_ROW = 1 << 10,
    FIRST_THRESHOLD = 1 << 20, // The bytes of a series before its first slab.
    SLAB_SIZE = 4 << 20,
};

// A bit for each place where a slab can be, or NULL before the first.
extern _Atomic(_Atomic uint8_t *) slab_bits;

// Returns zeros, or NULL if this is no row.
void *allocate_row(struct wish wish, const void *caller);

// Whoever has a row has seen its bit set, so no order is needed.
static inline bool is_row(const void *pointer) {
    _Atomic uint8_t *bits = atomic_load_explicit(&slab_bits, memory_order_relaxed);
    size_t number = (uintptr_t)pointer % (1L << HLS_ADDRESS_BITS) / SLAB_SIZE;
    return bits && atomic_load_explicit(&bits[number / 8], memory_order_relaxed) >> number % 8 & 1;
}

size_t row_size(const void *row);
void free_row(void *row);
