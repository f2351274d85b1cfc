// SPDX-License-Identifier: LGPL-3.0-or-later
// Ranks are threads, so none outlives the failure of another, and Open MPI 5's calls for doing so
// fail. They exist so that programs which merely mention them load.
#include "mpi-shim/core/mpi-4.h"
#include "mpi-shim/object/comm.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static int refuse(MPI_Comm comm) {
    int error = check_comm(comm)
                    ?: mpi_error(MPI_ERR_UNSUPPORTED_OPERATION,
                                 "a job cannot outlive the failure of a rank; use this call only "
                                 "if the attribute MPI_FT is true");
    return comm_raise(comm, error);
}

#define REFUSED(name, ...)                                \
    int PMPIX_Comm_##name(MPI_Comm comm, ##__VA_ARGS__) { \
        ENTER_MPI();                                      \
        return refuse(comm);                              \
    }

REFUSED(ack_failed, int count, int *acknowledged)
REFUSED(agree, int *flag)
REFUSED(failure_ack)
REFUSED(failure_get_acked, MPI_Group *failed)
REFUSED(get_failed, MPI_Group *failed)
REFUSED(iagree, int *flag, MPI_Request *request)
REFUSED(is_revoked, int *flag)
REFUSED(revoke)
REFUSED(shrink, MPI_Comm *survivors)
