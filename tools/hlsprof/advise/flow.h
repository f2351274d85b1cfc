// SPDX-License-Identifier: GPL-3.0-or-later
// Follows calls and pointers through a whole program, from its roots.
#pragma once

#include "tools/hlsprof/advise/code.h"
#include "tools/hlsprof/advise/pointers.h"

// A function as one call stack reaches it.
struct activation {
    const struct function *function;
    int number;                // Its position in the flow.
    struct activation *caller; // With `call`, NULL for a root.
    const struct code_entry *call;
    int64_t loops, conditions; // Around all the calls that lead here.
    bool is_called_back;       // By a library, so `call` has other arguments and other frames.
    bool has_other_callers;
    struct pointer *values;
    struct pointer result;
    struct movement *arguments; // For scores.c, by their order in `call`.
};

struct flow {
    struct activation **activations; // Callers first.
    int activation_count;
    struct block **allocations;
    int allocation_count;
    bool is_complete; // No limit was reached.
};

// Once in a process.
const struct flow *trace_flow(const struct code *code);

// Of one rank, or 0 if the source does not tell.
double bytes_allocated(const struct block *block);
