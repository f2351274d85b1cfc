// SPDX-License-Identifier: LGPL-3.0-or-later
// The forms of what modules.awk writes.
#pragma once

#include "mpi-shim/core/mpi.h"

#include <string.h>

// What gfortran keeps for each derived type, so that a value of it can be a CLASS(*).
struct type_table {
    int hash;
    size_t size;
    const struct type_table *parent;
    const void *default_value;
    void (*copy)(const void *from, void *to);
    void (*finalize)(void);
    void (*deallocate)(void);
};

// NOLINTBEGIN(bugprone-macro-parentheses): `Contents` is a type.
#define TYPE_TABLE(module, name, Contents, hash)                                                  \
    Contents const module##__def_init_##name = {0};                                               \
    void module##__copy_##name(const void *from, void *to) {                                      \
        memcpy(to, from, sizeof(Contents));                                                       \
    }                                                                                             \
    const struct type_table module##__vtab_##name = {hash, sizeof(Contents),                      \
                                                     .default_value = &module##__def_init_##name, \
                                                     .copy = module##__copy_##name};
// NOLINTEND(bugprone-macro-parentheses)

#define OPERATORS(prefix)                              \
    int prefix##eq(const int *one, const int *other) { \
        return *one == *other;                         \
    }                                                  \
    int prefix##ne(const int *one, const int *other) { \
        return *one != *other;                         \
    }
