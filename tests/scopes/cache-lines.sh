#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# On two sockets whose last caches serve four cores each, no line has more writers than that, and the
# traffic between the sockets does not grow with the ranks. The counts are left in $COUNTS, if set.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

readonly CORES_PER_CACHE=4
library=$(objdump -p "$BUILD/tsan/lib/libhls.so.0" | grep -o 'libtsan\.so.*')
gcc -O2 -shared -fPIC -fno-builtin -D_GNU_SOURCE -Wl,-soname,"$library" \
    "$TESTS/scopes/line-counter.c" -o "$library" -pthread -ldl

cat >operations.c <<'C'
#include <mpi.h>
#include <string.h>
void count_lines(const char *name, void (*operation)(void), int rank, int size);
static int counter;
#pragma hls node(counter)
static void mpi_barrier(void) { MPI_Barrier(MPI_COMM_WORLD); }
static void allreduce(void) {
    double value = 1;
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}
static void barrier(void) {
#pragma hls barrier(counter)
}
static void single(void) {
#pragma hls single(counter)
    counter++;
}
int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
#define TRY(name) if (strcmp(argv[1], #name) == 0) count_lines(#name, name, rank, size)
    TRY(mpi_barrier); TRY(allreduce); TRY(barrier); TRY(single);
    return MPI_Finalize();
}
C
hlscc -O1 -g operations.c "./$library" -o operations

echo 'operation ranks written read writers crossings' >counts
for operation in mpi_barrier allreduce barrier single; do
    for ranks in 32 96 128; do
        machine="package:2 l3:$((ranks / 2 / CORES_PER_CACHE)) core:$CORES_PER_CACHE pu:1"
        LD_LIBRARY_PATH=$PWD expect_status 0 \
            "$BUILD/tsan/bin/hlsrun" --topology "$machine" -n $ranks ./operations $operation
        cat out >>counts
    done
done
cat counts >>"${COUNTS:-/dev/null}"
expect_equal 13 "$(wc -l <counts)"
# With 96 ranks the sockets part in the middle of one more gate.
# shellcheck disable=SC2016 # They are awk's fields.
expect_no_output awk -v cache=$CORES_PER_CACHE '
    $2 == 32 { read = $4; crossings = $6 }
    NR > 1 && ($5 < 1 || $5 > cache || $4 > 1.5 * read || $6 < 1 || $6 > ($2 == 96 ? 2 : 1) * crossings)
' counts
