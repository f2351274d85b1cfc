// SPDX-License-Identifier: LGPL-3.0-or-later
// Open MPI's own header, which fixes the ABI, with the deprecated and removed calls declared.
#pragma once

#define OMPI_OMIT_MPI1_COMPAT_DECLS 0
#define OMPI_WANT_MPI_INTERFACE_WARNING 0
#include <mpi.h>

typedef int rank_range[3]; // As MPI_Group_range_incl takes them.
