// SPDX-License-Identifier: LGPL-3.0-or-later
// Does the rest of a blocking transfer that the helper has cut short, in the program's own thread.
#pragma once

#include <stdbool.h>

bool can_end_early(long number);

// Returns what the call would have returned. The thread's vector registers are live.
long finish_call(long number, long result, const long arguments[6]);

// It goes on by itself when it is cut short again.
bool is_in_finish_call(const char *address);
