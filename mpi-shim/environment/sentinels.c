// SPDX-License-Identifier: LGPL-3.0-or-later
// Part of libmpi, since C programs may use MPI_F_STATUS_IGNORE without any Fortran.
#include "mpi-shim/environment/sentinels.h"
#include "mpi-shim/core/mpi-4.h"

// The linker warns unless they are as large and as aligned as gfortran's.
#define COMMON __attribute__((weak, aligned(16)))
enum {
    STATUS_SIZE = sizeof(MPI_Status) / sizeof(MPI_Fint)
};

COMMON int mpi_fortran_bottom_[1], mpi_fortran_in_place_[1];
COMMON int mpi_fortran_unweighted_[1], mpi_fortran_weights_empty_[1];
COMMON int mpi_fortran_status_ignore_[STATUS_SIZE], mpi_fortran_statuses_ignore_[STATUS_SIZE];
COMMON int mpi_fortran_errcodes_ignore_[1];
COMMON char mpi_fortran_argv_null_[1], mpi_fortran_argvs_null_[1];

__attribute__((weak)) MPI_Fint *MPI_F_STATUS_IGNORE = mpi_fortran_status_ignore_;
__attribute__((weak)) MPI_Fint *MPI_F_STATUSES_IGNORE = mpi_fortran_statuses_ignore_;
__attribute__((weak)) typeof(MPI_F08_STATUS_IGNORE) MPI_F08_STATUS_IGNORE =
    (void *)mpi_fortran_status_ignore_;
__attribute__((weak)) typeof(MPI_F08_STATUSES_IGNORE) MPI_F08_STATUSES_IGNORE =
    (void *)mpi_fortran_statuses_ignore_;
