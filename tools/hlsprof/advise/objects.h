// SPDX-License-Identifier: GPL-3.0-or-later
// The objects of static advice, and their scores.
#pragma once

#include "tools/hlsprof/advise/flow.h"

// All the blocks that one line of a placement file would name.
struct object {
    const char *name, *placement;
    double bytes; // Of one copy of each, or 0 if they are not known.
    int scope;    // As of a symbol.

    int accesses[2][HLS_PATTERNS]; // Reads, then writes.
    int64_t deepest_loop;
    double score;
    double own_score;       // The terms of the score that come from its own accesses.
    struct object *partner; // The closest.
    double proximity;       // To it.

    int cluster;
    struct memory *memory;
};

struct objects {
    struct object **list;
    int count;
};

// Bandwidths relative to those of reading, of random access, and of different expressions.
struct weights {
    double write;
    double patterns[HLS_PATTERNS];
    double same_expression;
};

// Sets `object` in their blocks. Leaves out what is smaller than a page.
struct objects find_objects(const struct code *code, const struct flow *flow);

void score_objects(const struct flow *flow, const struct weights *weights);
