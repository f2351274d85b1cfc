#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The default handler names the rank, the call, the class and the cause, and exits with the code.
# shellcheck source=../../lib.sh
source "$TESTS/lib.sh"

cat >program.c <<'END'
#include <mpi.h>
#include <string.h>

int main(int argc, char **argv) {
    MPI_Info info;
    MPI_Comm parent;
    int rank, code = 0;
    MPI_Info_create(&info);
    MPI_Info_set(info, "key", "value");
    if (strcmp(argv[1], "early") == 0)
        MPI_Info_delete(info, "absent");
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_get_parent(&parent);
    if (rank == 1 && strcmp(argv[1], "spawn") == 0 && parent == MPI_COMM_NULL)
        MPI_Comm_spawn("true", MPI_ARGV_NULL, 1, info, 0, MPI_COMM_SELF, &parent, NULL);
    if (rank == 1 && strcmp(argv[1], "added") == 0) {
        while (code < 256)
            MPI_Add_error_class(&code);
        MPI_Comm_call_errhandler(MPI_COMM_WORLD, code);
    }
    return MPI_Finalize();
}
END
mpicc.openmpi program.c -o program

expect_status 32 hlsrun --threads -n 1 ./program early
expect_match "rank 0 failed in MPI_Info_delete with MPI_ERR_INFO_NOKEY: .*'absent' is not set" err
expect_status 52 hlsrun --threads -n 2 ./program spawn
expect_match 'rank 1 failed in MPI_Comm_spawn with MPI_ERR_UNSUPPORTED_OPERATION: .*one hlsrun' err
# As a status, 256 would mean success.
expect_status 1 hlsrun --threads -n 2 ./program added
expect_match 'rank 1 failed in MPI_Comm_call_errhandler with error code 256$' err
