// SPDX-License-Identifier: LGPL-3.0-or-later
// Between gfortran's arguments and C's. INTEGER and LOGICAL are int, with 1 for .TRUE., and a
// status has the layout of MPI_Status, so those pass as they are.
#pragma once

#include "mpi-shim/core/foreign.h"
#include "mpi-shim/core/mpi-4.h"
#include "mpi-shim/environment/sentinels.h"

#include <stdlib.h>

enum {
    LONGEST_STRING = MPI_MAX_PORT_NAME
};

static inline void free_temporary(void *variable) {
    free(*(void **)variable);
}

#define TEMPORARY __attribute__((cleanup(free_temporary)))

// Open MPI lets callers leave out ierror.
static inline void set_error(int *ierror, int error) {
    if (ierror)
        *ierror = error;
}

static inline void *buffer_from_fortran(void *buffer) {
    if (buffer == mpi_fortran_in_place_)
        return MPI_IN_PLACE;
    return buffer == mpi_fortran_bottom_ ? MPI_BOTTOM : buffer;
}

static inline int *weights_from_fortran(int *weights) {
    if (weights == mpi_fortran_unweighted_)
        return MPI_UNWEIGHTED;
    return weights == mpi_fortran_weights_empty_ ? MPI_WEIGHTS_EMPTY : weights;
}

// Programs confuse the two sentinels, which in C are equal.
static inline MPI_Status *status_from_fortran(void *status) {
    if (status == mpi_fortran_status_ignore_ || status == mpi_fortran_statuses_ignore_)
        return MPI_STATUS_IGNORE;
    return status;
}

static inline int index_to_fortran(int index) {
    return index == MPI_UNDEFINED ? index : index + 1;
}

void indices_to_fortran(int *indices, const int *count, int error);

// The caller frees what these return. A string loses its leading and trailing blanks.
char *string_from_fortran(const char *string, int length);
MPI_Aint *narrows_from_fortran(const int *addresses, int count);
MPI_Datatype *types_from_fortran(const int *types, int count);
MPI_Request *requests_from_fortran(const int *requests, int count);

void string_to_fortran(const char *string, char *result, int length);
void requests_to_fortran(const MPI_Request *requests, int *result, int count);
