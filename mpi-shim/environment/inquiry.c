// SPDX-License-Identifier: LGPL-3.0-or-later
// What a program may ask about the library, the machine and the time.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/comm.h"
#include "runtime/clock.h"
#include "runtime/job/job.h"

#include <stdio.h>
#include <sys/utsname.h>

// Times count from the job's start, so that they stay precise when a program keeps them in floats.
double PMPI_Wtime(void) {
    return 1e-9 * (double)(hls_nanoseconds(CLOCK_MONOTONIC) - hls_job->first_second * HLS_SECOND);
}

double PMPI_Wtick(void) {
    struct timespec tick;
    clock_getres(CLOCK_MONOTONIC, &tick);
    return (double)tick.tv_sec + 1e-9 * (double)tick.tv_nsec;
}

DEFINE_CALL(Get_processor_name, name, length) {
    struct utsname system;
    uname(&system);
    *length = snprintf(name, MPI_MAX_PROCESSOR_NAME, "%s", system.nodename);
    return MPI_SUCCESS;
}

// Any thread may ask for the two versions, so they enter the shim only to fail.
int PMPI_Get_version(int *version, int *subversion) {
    if (!version || !subversion) {
        ENTER_MPI_AT_ANY_TIME();
        return world_result(check_given(version) ?: check_given(subversion));
    }
    *version = MPI_VERSION;
    *subversion = MPI_SUBVERSION;
    return MPI_SUCCESS;
}

int PMPI_Get_library_version(char *version, int *length) {
    if (!version || !length) {
        ENTER_MPI_AT_ANY_TIME();
        return world_result(check_given(version) ?: check_given(length));
    }
    *length = snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING,
                       "HLS " HLS_VERSION ", with the ABI of Open MPI v%d.%d.%d",
                       OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION, OMPI_RELEASE_VERSION);
    return MPI_SUCCESS;
}

// Buffers are read and written by the processor, so none may be in a device's memory.
int PMPIX_Query_cuda_support(void) {
    return false;
}

int PMPIX_Query_rocm_support(void) {
    return false;
}

// The call exists for profiling libraries to replace.
int PMPI_Pcontrol(const int level, ...) {
    (void)level;
    return MPI_SUCCESS;
}
