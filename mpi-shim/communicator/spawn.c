// SPDX-License-Identifier: LGPL-3.0-or-later
// A job's ranks are fixed when it starts, so the calls that would add or reach others fail. They
// exist so that programs which merely mention them load.
#include "mpi-shim/object/comm.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static int refuse(MPI_Comm comm, MPI_Comm *new_comm) {
    if (new_comm)
        *new_comm = MPI_COMM_NULL;
    int error = check_comm(comm)
                    ?: mpi_error(MPI_ERR_UNSUPPORTED_OPERATION,
                                 "a job cannot start or reach other processes; start all ranks "
                                 "with one hlsrun command, or give it --processes");
    return comm_raise(comm, error);
}

int PMPI_Comm_get_parent(MPI_Comm *parent) {
    ENTER_MPI();
    return world_result(give(parent, MPI_COMM_NULL));
}

int PMPI_Comm_spawn(const char *command, char *arguments[], int count, MPI_Info info, int root,
                    MPI_Comm comm, MPI_Comm *new_comm, int errors[]) {
    ENTER_MPI();
    return refuse(comm, new_comm);
}

int PMPI_Comm_spawn_multiple(int count, char *commands[], char **arguments[], const int counts[],
                             const MPI_Info infos[], int root, MPI_Comm comm, MPI_Comm *new_comm,
                             int errors[]) {
    ENTER_MPI();
    return refuse(comm, new_comm);
}

int PMPI_Comm_accept(const char *port, MPI_Info info, int root, MPI_Comm comm, MPI_Comm *new_comm) {
    ENTER_MPI();
    return refuse(comm, new_comm);
}

int PMPI_Comm_connect(const char *port, MPI_Info info, int root, MPI_Comm comm,
                      MPI_Comm *new_comm) {
    ENTER_MPI();
    return refuse(comm, new_comm);
}

int PMPI_Comm_join(int descriptor, MPI_Comm *new_comm) {
    ENTER_MPI();
    return refuse(MPI_COMM_WORLD, new_comm);
}

int PMPI_Open_port(MPI_Info info, char *port) {
    ENTER_MPI();
    return refuse(MPI_COMM_WORLD, NULL);
}

int PMPI_Close_port(const char *port) {
    ENTER_MPI();
    return refuse(MPI_COMM_WORLD, NULL);
}

int PMPI_Publish_name(const char *service, MPI_Info info, const char *port) {
    ENTER_MPI();
    return refuse(MPI_COMM_WORLD, NULL);
}

int PMPI_Unpublish_name(const char *service, MPI_Info info, const char *port) {
    ENTER_MPI();
    return refuse(MPI_COMM_WORLD, NULL);
}

int PMPI_Lookup_name(const char *service, MPI_Info info, char *port) {
    ENTER_MPI();
    return refuse(MPI_COMM_WORLD, NULL);
}
