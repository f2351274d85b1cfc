// SPDX-License-Identifier: LGPL-3.0-or-later
// All that the user hears of automatic sharing. It goes to the stderr of one of the node's ranks.
#pragma once

#include "runtime/share/keeper/members.h"

// Says one line, the first time for each reason.
void say_why(enum reason reason, const char *detail);

// Regions of one kind and size are reported together.
struct object *object_like(const struct offer *offer);
void count_for_report(struct object *object, int64_t pool_bytes, int64_t used_bytes);

// These do nothing without --report.
void measure_member(struct member *member);
void sample_memory(void);
void note_first_end(void);
void print_report(int file);
