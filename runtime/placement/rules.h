// SPDX-License-Identifier: LGPL-3.0-or-later
// The placement file in force. A *rule* is all its lines about one variable or call stack.
#pragma once

#include "runtime/placement/blocks.h"
#include "runtime/placement/file.h"

struct hls_rule {
    struct hls_preference preference; // For the bytes in none of its parts.
    const struct hls_line *line; // The one that gives that preference, or NULL if all have ranges.
};

// rules.c. Returns whether the file has any call stack.
bool hls_load_rules(const char *path);

// stacks.c and globals.c. They return the rule for the line's object, making it if need be.
struct hls_rule *hls_rule_for_stack(const struct hls_line *line);
struct hls_rule *hls_rule_for_variable(const struct hls_line *line);

// Returns the preference of the longest call stack that matches, or NULL. Gives the filter its
// verdicts.
struct hls_preference *hls_match_stack(struct hls_call call);
