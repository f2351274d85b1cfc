// SPDX-License-Identifier: GPL-3.0-or-later
// What one language stores, the other reads as the standard says. C plays Fortran's part too.
// ranks: 1
// flags: -lmpi_mpifh
#include "tests/check.h"

#include <mpi.h>

void mpi_comm_set_attr_(int *comm, int *keyval, MPI_Aint *value, int *ierror);
void mpi_comm_get_attr_(int *comm, int *keyval, MPI_Aint *value, int *found, int *ierror);
void mpi_attr_put_(int *comm, int *keyval, int *value, int *ierror);
void mpi_attr_get_(int *comm, int *keyval, int *value, int *found, int *ierror);
void mpi_wait_(int *request, int *status, int *ierror);
void mpi_barrier_(int *comm, int *ierror);

static int intercepted;

int MPI_Barrier(MPI_Comm comm) {
    intercepted++;
    return PMPI_Barrier(comm);
}

static void attributes(int world) {
    int keyval, found, error, narrow = -7;
    MPI_Aint wide;
    void *pointer;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &keyval, NULL);

    MPI_Comm_set_attr(MPI_COMM_WORLD, keyval, &narrow);
    mpi_comm_get_attr_(&world, &keyval, &wide, &found, &error);
    CHECK_EQUAL(&narrow, wide);

    mpi_attr_put_(&world, &keyval, &narrow, &error);
    MPI_Comm_get_attr(MPI_COMM_WORLD, keyval, &pointer, &found);
    CHECK_EQUAL(-7, *(int *)pointer);
    mpi_comm_get_attr_(&world, &keyval, &wide, &found, &error);
    CHECK_EQUAL(-7, wide);

    wide = (1L << 40) + 3;
    mpi_comm_set_attr_(&world, &keyval, &wide, &error);
    MPI_Comm_get_attr(MPI_COMM_WORLD, keyval, &pointer, &found);
    CHECK_EQUAL(wide, *(MPI_Aint *)pointer);
    mpi_attr_get_(&world, &keyval, &narrow, &found, &error);
    CHECK_EQUAL(3, narrow);
}

static void receive(MPI_Fint *status) {
    MPI_Request request;
    int sent = 5, got = 0, error;
    MPI_Irecv(&got, 1, MPI_INT, 0, 9, MPI_COMM_WORLD, &request);
    MPI_Send(&sent, 1, MPI_INT, 0, 9, MPI_COMM_WORLD);
    MPI_Fint handle = MPI_Request_c2f(request);
    mpi_wait_(&handle, status, &error);
    CHECK_EQUAL(sent, got);
    CHECK(MPI_Request_f2c(handle) == MPI_REQUEST_NULL);
}

int main(void) {
    MPI_Init(NULL, NULL);
    int world = MPI_Comm_c2f(MPI_COMM_WORLD), count;
    attributes(world);

    MPI_Fint fortran_status[sizeof(MPI_Status) / sizeof(MPI_Fint)];
    MPI_Status status;
    receive(fortran_status);
    MPI_Status_f2c(fortran_status, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    CHECK(status.MPI_TAG == 9 && count == 1);
    receive(MPI_F_STATUS_IGNORE);
    CHECK_EQUAL(0, MPI_F_STATUS_IGNORE[1]);

    mpi_barrier_(&world, NULL);
    CHECK_EQUAL(0, intercepted);
    return MPI_Finalize();
}
