// SPDX-License-Identifier: LGPL-3.0-or-later
// Tells the user's code from the system's and our own. A library shows by its name. A template is
// compiled into the program, and shows only by its source file.
#pragma once

#include "runtime/export.h"

#include <stdbool.h>

enum hls_owner {
    HLS_OF_USER = 0, // Also any library that the user chose.
    HLS_OF_SYSTEM = 1 << 0,
    HLS_OF_OPENMP = 1 << 1,
    HLS_OF_RANK_LIBC = 1 << 2,
    HLS_OF_RUNTIME = 1 << 3,
    HLS_OF_MPI = 1 << 4,
    HLS_OF_COLLECTOR = 1 << 5,
    HLS_OF_BINDINGS = 1 << 6,
    HLS_OURS = HLS_OF_RANK_LIBC | HLS_OF_RUNTIME | HLS_OF_MPI | HLS_OF_BINDINGS | HLS_OF_COLLECTOR,
};

// Both take a path.
HLS_EXPORT enum hls_owner hls_owner_of(const char *module);
bool hls_is_system_header(const char *file);
