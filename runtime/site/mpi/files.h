// SPDX-License-Identifier: LGPL-3.0-or-later
// A collective on a file may wait for a rank that waits for a postponed reduction, or be what
// keeps a rank from starting it. So a file has a party, whose seats tell which.
#pragma once

#include "runtime/site/mpi/layer.h"

void enter_file_collective(MPI_File file);

#define ON_FILE(Name, parameters, arguments) \
    INTERCEPT(Name, parameters, arguments) { \
        enter_file_collective(file);         \
        return real_##Name arguments;        \
    }
