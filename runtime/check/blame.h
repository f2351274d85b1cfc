// SPDX-License-Identifier: LGPL-3.0-or-later
// Says whose doing a write is. `code` is the instruction, or the return address of a call, in one
// of the calling thread's frames.
#pragma once

#include <stdbool.h>

// Whether HLS or MPI itself makes the write.
bool is_runtimes_doing(const void *code);

// The innermost line of the user's own that led to the write. It is never freed.
const char *line_to_blame(const void *code);
