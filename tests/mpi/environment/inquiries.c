// SPDX-License-Identifier: GPL-3.0-or-later
// The clock, names, versions, MPI_Alloc_mem and the conversion of statuses.
// ranks: 1
#include "tests/mpi/p2p/world.h"

#include <unistd.h>

int main(void) {
    char text[MPI_MAX_LIBRARY_VERSION_STRING + MPI_MAX_PROCESSOR_NAME];
    int version, subversion, length;
    MPI_Get_version(&version, &subversion);
    CHECK(version == MPI_VERSION && subversion == MPI_SUBVERSION);
    MPI_Get_library_version(text, &length);
    char release[32];
    snprintf(release, sizeof release, "Open MPI v%d.", OMPI_MAJOR_VERSION);
    CHECK(strstr(text, release));
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Get_processor_name(text, &length);
    CHECK(length > 0 && text[length] == '\0');

    double start = MPI_Wtime();
    usleep(1000);
    CHECK(MPI_Wtime() > start && MPI_Wtick() > 0);

    char *memory;
    CHECK_EQUAL(MPI_ERR_NO_MEM, class_of(MPI_Alloc_mem(1L << 60, MPI_INFO_NULL, &memory)));
    MPI_Alloc_mem(100, MPI_INFO_NULL, &memory);
    MPI_Status status, converted;
    MPI_Fint fortran_status[6];
    MPI_Sendrecv("hello", 5, MPI_CHAR, 0, 7, memory, 100, MPI_CHAR, 0, 7, MPI_COMM_SELF, &status);
    MPI_Status_c2f(&status, fortran_status);
    MPI_Status_f2c(fortran_status, &converted);
    CHECK(fortran_status[1] == 7 && count_of(&converted, MPI_CHAR) == 5);
    CHECK(MPI_Status_f2c(MPI_F_STATUS_IGNORE, &converted) != MPI_SUCCESS);
    MPI_Free_mem(memory);
    return MPI_Finalize();
}
