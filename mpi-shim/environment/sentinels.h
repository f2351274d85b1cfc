// SPDX-License-Identifier: LGPL-3.0-or-later
// Fortran's MPI_IN_PLACE and its kin are COMMON blocks, recognised by address. Each program and
// library that includes mpif.h defines them, and the dynamic linker picks one.
#pragma once

#include "runtime/export.h"

HLS_EXPORT extern int mpi_fortran_bottom_[], mpi_fortran_in_place_[], mpi_fortran_unweighted_[],
    mpi_fortran_weights_empty_[], mpi_fortran_status_ignore_[], mpi_fortran_statuses_ignore_[],
    mpi_fortran_errcodes_ignore_[];
HLS_EXPORT extern char mpi_fortran_argv_null_[], mpi_fortran_argvs_null_[];
