// SPDX-License-Identifier: GPL-3.0-or-later
// Works out where pointers may point, from rules such as "this one is loaded through that one"
// (Andersen's analysis). The order of statements plays no part.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A value, or a *cell*: a field of a block, together with the pointer that it may hold.
struct pointer {
    struct pointer **targets; // Cells.
    int target_count;
    int targets_passed; // To all the rules.
    struct rule *rules;
    bool is_waiting;
    struct pointer *next_waiting;
    struct block *block; // Of a cell.
    int64_t offset;
};

// A variable, a function, or all that one call stack allocates.
struct block {
    struct pointer **cells;
    int cell_count;
    struct symbol *symbol;             // Of a global.
    const struct allocator *allocator; // With the next two, of a heap block.
    struct activation *owner;
    const struct code_entry *call;
    struct object *object; // NULL unless the advice covers it.
};

// What to do with each target of a pointer.
struct rule {
    void (*apply)(const struct rule *rule, struct pointer *target);
    struct pointer *other;
    int64_t offset;
    struct activation *caller; // With `call`, for the rules that flow.c brings.
    const struct code_entry *call;
    struct rule *next;
};

void add_rule(struct pointer *pointer, struct rule rule);

void point_at(struct pointer *pointer, struct block *block);                   // pointer = &block
void add_copy(struct pointer *to, struct pointer *from);                       // to = from
void add_field(struct pointer *to, struct pointer *structure, int64_t offset); // to = &structure->x
void add_load(struct pointer *to, struct pointer *address);                    // to = *address
void add_store(struct pointer *address, struct pointer *from);                 // *address = from

// Applies the rules until nothing changes. Returns false if a pointer had too many targets to keep.
bool follow_pointers(void);
