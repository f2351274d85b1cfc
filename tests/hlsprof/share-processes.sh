#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# --share records ranks that are processes, under each launcher, and says what it cannot.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >app.c <<'END'
#include <dlfcn.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
struct link { struct link *next; char load[56]; } *list; // list
char table[1 << 20];                                     // table
char own[1 << 20];

int run(int argc, char **argv) {
    int rank;
    for (int i = 0; i < 4096; i++) {
        struct link *link = calloc(1, sizeof *link);
        link->next = list, list = link;
    }
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    memset(table, 1, sizeof table), memset(own, 1 + rank, sizeof own);
    void *library = dlopen("./data.so", RTLD_NOW);
    MPI_Barrier(MPI_COMM_SELF);
    MPI_Barrier(MPI_COMM_WORLD); // barrier
    dlclose(library);
    if (fork() == 0)
        free(list), _exit(0);
    wait(NULL);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    if (argc > 1 && rank == 1)
        MPI_Abort(MPI_COMM_WORLD, 7), _exit(7); // In MPICH 4.2 it may return.
    return MPI_Finalize();
}

int main(int argc, char **argv) {
    return run(argc, argv);
}
END
echo 'char data[1 << 20] = {1};' | gcc -shared -fPIC -xc - -o data.so
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
readonly MPIRUN=(mpirun.openmpi --oversubscribe --mca mpi_yield_when_idle 1 -n 2)

expect_findings() {
    expect_equal "$(line_of list app.c):#pragma hls node(list) \
$(line_of table app.c):#pragma hls node(table)" "$(pragmas)"
    expect_equal 2:0:1:2 "$(query 'SELECT run.ranks, partial, count(*), nodes.ranks FROM run, nodes')"
    expect_equal $(((1 << 20) + 4096 * 80)) "$(query 'SELECT sum(saved) FROM sharing')"
    expect_equal "MPI_Barrier:$(line_of barrier app.c)" "$(query 'SELECT call, line FROM phases
        JOIN frames USING (stack) WHERE collective = 1 AND depth = 0')"
}

mpicc.openmpi -g -no-pie app.c -o fixed -ldl
record -- "${MPIRUN[@]}" ./fixed
expect_findings

mpicc.mpich -g app.c -o other -ldl
record -- mpirun.mpich -n 2 sh -c 'exec ./other'
expect_findings
record -- hlsrun -n 2 ./other
expect_findings

# What has a pragma stays shared, and is no finding.
sed '/^char own/a char done[1 << 20];\n#pragma hls node(done)
     /^    memset(table/i #pragma hls single(done)\n    memset(done, 1, sizeof done);' app.c >ported.c
hlscc -g ported.c -o ported -ldl
HLS_REPORT=1 record -- "${MPIRUN[@]}" ./ported
expect_match ' 1 .*done|done.* 1 ' err
expect_equal table:common "$(query "SELECT name, verdict FROM sharing JOIN objects ON id = object
                                    WHERE kind = 'global'")"

# As Python opens MPI.
mpicc.openmpi -g -shared -fPIC app.c -o extension.so -ldl
echo '#include <dlfcn.h>
int main(int argc, char **argv) {
    return ((int (*)(int, char **))dlsym(dlopen("./extension.so", RTLD_NOW), "run"))(argc, argv);
}' | gcc -xc - -o interpreter -ldl
record -- "${MPIRUN[@]}" ./interpreter
expect_equal table:common "$(verdicts)"

cat >app.f90 <<'END'
module data
    real(8), allocatable :: table(:)
end module
use data
use mpi
integer :: error
call MPI_Init(error)
allocate(table(2**17), source=1d0)
call MPI_Barrier(MPI_COMM_WORLD, error)
call MPI_Finalize(error)
end
END
mpif90.openmpi -g app.f90 -o fortran
record -- "${MPIRUN[@]}" ./fortran
# shellcheck disable=SC2016 # It is Fortran's directive.
expect_equal '2:!$hls node(table) MPI_Barrier MPI_Finalize' "$(pragmas) $(query 'SELECT call FROM phases')"

rm run.db
expect_status 7 hlsprof record -- mpirun.mpich -n 2 ./other abort
expect_match 'a partial run' err
expect_match 'table:common' <(verdicts)

expect_status 1 hlsprof record --writes -- mpirun.mpich -n 2 ./other
expect_match 'all but --share needs hlsrun' err
