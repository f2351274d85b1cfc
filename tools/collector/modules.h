// SPDX-License-Identifier: LGPL-3.0-or-later
// The program and the libraries of which ranks have clones.
#pragma once

#include "tools/collector/raw.h"

#include <stddef.h>

struct symbol {
    const char *name;
    size_t offset;
    size_t size;
    bool is_writable;
    bool is_in_file; // It has an initial value.
};

struct module {
    const char *path;
    uint64_t identity;
    uint64_t number;
    bool is_ours; // Part of HLS, MPI or the C library, whose objects are not the user's concern.
    bool is_mpi;
    bool is_users; // As in raw_module.
    struct symbol *symbols;
    size_t symbol_count;
    struct module *_Atomic next;
};

// `path` is that of an hls_location. The first call for a module logs it and reads its
// variables.
const struct module *module_named(const char *path);

static inline uint64_t frame_in(const struct module *module, size_t offset) {
    return module->number << RAW_OFFSET_BITS | offset;
}

#define MIX_FACTOR 0x9e3779b97f4a7c15

// Folds a number into a hash.
static inline uint64_t mix(uint64_t hash, uint64_t number) {
    hash = (hash ^ hash >> 31) * MIX_FACTOR + number;
    return (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9;
}
