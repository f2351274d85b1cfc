// SPDX-License-Identifier: GPL-3.0-or-later
// A program as `hlscc --analyze` describes it, with the symbols of all its files joined.
#pragma once

#include "gcc-plugin/analysis/format.h"

#include <stdbool.h>
#include <stdint.h>

struct code_entry {
    enum hls_entry kind;
    int argument_count; // Of a call. Their entries follow it.
    int64_t numbers[HLS_ACCESS_FIELDS];
    union {
        struct symbol *symbol; // Of an address.
        const char *frame;     // Of a call; it may be empty.
    };
};

struct function {
    struct code_entry *entries;
    int entry_count;
    int value_count;           // With the value 0.
    struct activation *shared; // For the calls that come after the limit of flow.c.
};

struct symbol {
    const char *text;
    struct function *function; // NULL for a variable, and for a function that was not analysed.
    const char *name;          // NULL unless it is a variable that can be placed.
    int64_t bytes;
    int scope; // -1 if each rank has its own.
    struct block *block;
};

struct code {
    void *symbols;
    struct function **roots; // They run without being called.
    int root_count;
    struct symbol **variables;
    int variable_count;
};

// Adds a program or a library. Stops if it has no entries, or bad ones.
void read_code(struct code *code, const char *path);

// Makes it if it is new.
struct symbol *symbol_named(struct code *code, const char *text);

// Returns NULL if the call has none at that position.
const struct code_entry *argument_of(const struct code_entry *call, int64_t position);
