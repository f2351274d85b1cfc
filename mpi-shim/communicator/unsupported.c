// SPDX-License-Identifier: LGPL-3.0-or-later
// A job's ranks are threads that are fixed when it starts. So the calls that would add or reach
// others fail, as do Open MPI 5's for outliving a rank. Programs that merely mention them load.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/comm.h"

static int refuse_other_processes(void) {
    return mpi_error(MPI_ERR_UNSUPPORTED_OPERATION,
                     "a job cannot start or reach other processes; start all ranks with one "
                     "hlsrun command, or give it --processes");
}

static int refuse_fault_tolerance(void) {
    return mpi_error(MPI_ERR_UNSUPPORTED_OPERATION,
                     "a job cannot outlive the failure of a rank; use this call only if the "
                     "attribute MPI_FT is true");
}

DEFINE_CALL(Comm_get_parent, parent) {
    return give(parent, MPI_COMM_NULL);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
DEFINE_UNSUPPORTED_MPI_CALLS(refuse_other_processes)
DEFINE_UNSUPPORTED_MPIX_CALLS(refuse_fault_tolerance)
