// SPDX-License-Identifier: LGPL-3.0-or-later
// Error codes and their classes. The shim's own codes are their classes.
#pragma once

// Like "MPI_ERR_RANK: invalid rank", or what the user gave. NULL for a number that is no code.
const char *error_text(int code);

// The value of the attribute MPI_LASTUSEDCODE.
extern int last_used_code;
