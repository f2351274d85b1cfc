// SPDX-License-Identifier: GPL-3.0-or-later
// Bad arguments to collectives, datatypes, groups and communicators give their error classes, and
// leave the communicator in working order.
// ranks: 2
// hosts: 1+1
#include "tests/mpi/p2p/world.h"

#define REFUSED(class, call) CHECK_EQUAL(MPI_ERR_##class, class_of(MPI_##call))
#define WORLD MPI_COMM_WORLD

static int in[8], out[8];

static void collectives(void) {
    REFUSED(COMM, Barrier(MPI_COMM_NULL));
    REFUSED(ROOT, Bcast(in, 1, MPI_INT, size, WORLD));
    REFUSED(ROOT, Reduce(in, out, 1, MPI_INT, MPI_SUM, MPI_ROOT, WORLD));
    REFUSED(COUNT, Bcast(in, -1, MPI_INT, 0, WORLD));
    REFUSED(TYPE, Allgather(in, 1, MPI_DATATYPE_NULL, out, 1, MPI_INT, WORLD));
    REFUSED(ARG, Allgather(in, 1, MPI_INT, MPI_IN_PLACE, 1, MPI_INT, WORLD));
    REFUSED(ARG, Allgatherv(in, 1, MPI_INT, out, NULL, NULL, MPI_INT, WORLD));
    REFUSED(OP, Allreduce(in, out, 1, MPI_INT, MPI_OP_NULL, WORLD));
    REFUSED(OP, Allreduce(in, out, 1, MPI_FLOAT, MPI_BAND, WORLD));
    REFUSED(OP, Scan(in, out, 1, MPI_INT, MPI_MAXLOC, WORLD));
    REFUSED(OP, Allreduce(in, out, 1, MPI_INT, MPI_REPLACE, WORLD));
    REFUSED(BUFFER, Allreduce(in, in, 2, MPI_INT, MPI_SUM, WORLD));
    REFUSED(COUNT, Reduce_scatter(in, out, (int[]){1, -1}, MPI_INT, MPI_SUM, WORLD));
    REFUSED(TOPOLOGY, Neighbor_allgather(in, 1, MPI_INT, out, 1, MPI_INT, WORLD));
    out[2] = 7;
    REFUSED(TRUNCATE, Allgather(in, 2, MPI_INT, out, 1, MPI_INT, WORLD));
    CHECK_EQUAL(7, out[2]);
}

static void datatypes(void) {
    MPI_Datatype type = MPI_INT;
    int position = 0;
    REFUSED(TYPE, Type_free(&type));
    REFUSED(COUNT, Type_contiguous(-1, MPI_INT, &type));
    REFUSED(ARG, Type_vector(1, -1, 1, MPI_INT, &type));
    REFUSED(TYPE, Type_dup(MPI_DATATYPE_NULL, &type));
    REFUSED(ARG, Type_create_subarray(1, (int[]){4}, (int[]){3}, (int[]){2}, MPI_ORDER_C, MPI_INT,
                                      &type));
    REFUSED(TRUNCATE, Pack(in, 2, MPI_INT, out, 7, &position, WORLD));
    MPI_Type_contiguous(2, MPI_INT, &type);
    REFUSED(TYPE, Bcast(in, 1, type, 0, WORLD));
    MPI_Type_free(&type);
}

static void communicators(void) {
    MPI_Comm comm = WORLD;
    MPI_Group all, group;
    MPI_Comm_group(WORLD, &all);
    REFUSED(COMM, Comm_free(&comm));
    REFUSED(COMM, Comm_remote_size(WORLD, out));
    REFUSED(COMM, Intercomm_merge(WORLD, 0, &comm));
    REFUSED(ARG, Comm_split(WORLD, -5, 0, &comm));
    REFUSED(ARG, Comm_split_type(WORLD, 999, 0, MPI_INFO_NULL, &comm));
    REFUSED(GROUP, Comm_create(WORLD, MPI_GROUP_NULL, &comm));
    REFUSED(GROUP, Comm_create(MPI_COMM_SELF, all, &comm));
    REFUSED(GROUP, Group_union(MPI_GROUP_NULL, all, &group));
    REFUSED(RANK, Group_incl(all, 1, &size, &group));
    REFUSED(RANK, Group_excl(all, 2, (int[]){1, 1}, &group));
    REFUSED(RANK, Group_range_incl(all, 2, (int[][3]){{0, size - 1, 1}, {1, 0, -1}}, &group));
    REFUSED(RANK, Group_range_excl(all, 1, (int[][3]){{0, size, 1}}, &group));
    REFUSED(ARG, Group_range_incl(all, 1, (int[][3]){{0, 1, 0}}, &group));
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    collectives();
    datatypes();
    communicators();
    CHECK_EQUAL(MPI_SUCCESS, MPI_Allreduce(&rank, out, 1, MPI_INT, MPI_SUM, WORLD));
    CHECK_EQUAL(1, out[0]);
    return MPI_Finalize();
}
