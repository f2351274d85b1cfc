#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A rank that dies in a `single` ends the job, which leaves nothing, and jobs do not mix.
# shellcheck source=helpers.bash
source "$TESTS/site/helpers.bash"

build_count count --mpi=mpicc.mpich
# shellcheck disable=SC2016 # The rank's shell expands these.
readonly show_files='grep " rw-s " /proc/$PPID/maps >files' die='kill -KILL $PPID'

# All that the ranks share is in one file, which has no name.
capture mpich -n 3 ./count "$show_files; $die"
((status != 0)) || fail "the job has survived its rank"
expect_match '/memfd:hls \(deleted\)$' files
expect_no_match 'hls' <(grep -v /memfd:hls files)

# This launcher, like srun, lets the other ranks run on.
cat >no-mpi.c <<'END'
#include <signal.h>
int value;
#pragma hls node(value)
int main(void) {
#pragma hls single(value)
    raise(SIGKILL);
}
END
hlscc no-mpi.c -o no-mpi
start() {
    PMIX_NAMESPACE=$PWD PMIX_RANK=$1 OMPI_COMM_WORLD_LOCAL_SIZE=2 ./no-mpi
}
start 0 &
expect_error 'rank 0 has died, and rank 1 would wait for it' start 1

# A rank that stops before MPI_Init takes those with it that wait for its lock.
printf 'char huge[1L << 42];\n#pragma hls node(huge)\nint main(void) { return huge[0]; }\n' >huge.c
hlscc --mpi=mpicc.mpich huge.c -o huge
capture mpich -n 2 ./huge
((status != 0)) || fail "the job has gone on"
expect_match "not enough memory for HLS variable 'huge'" err

# The report outlasts a rank that fails after MPI_Finalize.
cat >fails.c <<'END'
#include <mpi.h>
#include <unistd.h>
int value;
#pragma hls node(value)
int main(void) {
    int rank;
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Finalize();
    return rank == 0 ? 3 : usleep(500000) + value;
}
END
hlscc fails.c -o fails
HLS_REPORT=1 expect_status 3 open_mpi -n 2 ./fails
expect_match 'saved in all' err

# The first job's ranks wait at their meeting while the second has its own.
mkfifo second-has-ended
# shellcheck disable=SC2016 # It is the rank's variable.
mpich -n 3 sh -c '[ "$PMI_RANK" != 2 ] || cat second-has-ended; exec ./count' >first &
exec 3>second-has-ended
expect_counts '2 2' mpich -n 2 ./count 3>&-
exec 3>&-
wait $!
expect_equal '3 3 3' "$(xargs <first)"
