// SPDX-License-Identifier: GPL-3.0-or-later
// The guided and unguided splits of MPI 4.0 follow the machine, from the sockets to the cores.
// ranks: 4
// hlsrun: --topology 'package:2 core:2 pu:1'
#include "mpi-shim/core/mpi-4.h"
#include "tests/mpi/p2p/world.h"

static MPI_Info info;

// The size of the part, or 0 for none.
static int split(MPI_Comm comm, int type, MPI_Comm *part) {
    int members = 0;
    MPI_Comm_split_type(comm, type, 0, info, part);
    if (*part != MPI_COMM_NULL)
        MPI_Comm_size(*part, &members);
    return members;
}

static int split_by(const char *resource) {
    MPI_Comm part;
    MPI_Info_set(info, "mpi_hw_resource_type", resource);
    return split(MPI_COMM_WORLD, MPI_COMM_TYPE_HW_GUIDED, &part);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Info_create(&info);
    CHECK_EQUAL(4, split_by("mpi_shared_memory"));
    CHECK_EQUAL(2, split_by("socket"));
    CHECK_EQUAL(1, split_by("Core"));
    CHECK_EQUAL(0, split_by("rack"));

    MPI_Comm socket, core, none;
    char name[32];
    int room = sizeof name, found;
    CHECK_EQUAL(2, split(MPI_COMM_WORLD, MPI_COMM_TYPE_HW_UNGUIDED, &socket));
    MPI_Info_get_string(info, "mpi_hw_resource_type", &room, name, &found);
    CHECK(found && strcmp(name, "socket") == 0);
    CHECK_EQUAL(1, split(socket, MPI_COMM_TYPE_HW_UNGUIDED, &core));
    CHECK_EQUAL(0, split(core, MPI_COMM_TYPE_HW_UNGUIDED, &none));
    return MPI_Finalize();
}
