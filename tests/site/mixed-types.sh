#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A collective that would need a private copy of a buffer which is only partly HLS data stops.
# shellcheck source=helpers.bash
source "$TESTS/site/helpers.bash"

cat >mixed.c <<'END'
#include <mpi.h>
int shared;
#pragma hls node(shared)
int main(void) {
    int own = 0;
    MPI_Datatype type;
    MPI_Request request;
    MPI_Init(0, 0);
#if MPI_VERSION >= 4
    MPI_Type_create_hindexed_block_c(2, 1, (MPI_Count[]){0, (char *)&shared - (char *)&own}, MPI_INT, &type);
#else
    MPI_Type_create_hindexed_block(2, 1, (MPI_Aint[]){0, (char *)&shared - (char *)&own}, MPI_INT, &type);
#endif
    MPI_Type_commit(&type);
    MPI_Ibcast(&own, 1, type, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
END
hlscc --mpi=mpicc.mpich -g mixed.c -o mixed
expect_error "MPI_Ibcast at mixed.c:15 .* both HLS variable 'shared' and private .*; make one call" \
    mpich -n 2 ./mixed
