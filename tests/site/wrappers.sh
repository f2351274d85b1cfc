#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# --mpi= gives build systems the flags of that MPI, and names what is wrong with it.
# shellcheck source=helpers.bash
source "$TESTS/site/helpers.bash"

read -ra compile <<<"$(hlscc --showme:compile --mpi=mpicc.mpich)"
read -ra link <<<"$(HLS_MPICC=mpicc.mpich hlscc --showme:link)"
"$(plugin_compiler)" "${compile[@]}" "$TESTS/site/count.c" -o by-flags "${link[@]}"
expect_counts '2 2' mpich -n 2 ./by-flags
expect_match ' -lmpichfort' <(HLS_MPIFORT=mpif90.mpich hlsfort -show)
expect_match 'mpich' <(HLS_MPICXX=mpicxx.mpich hlscxx --showme:incdirs)
expect_equal "$(hlscc -show)" "$(HLS_MPICC=mpicc.mpich hlscc --mpi= -show)"

expect_error "cannot find the MPI's wrapper 'mpicc.none'" build_count none --mpi=mpicc.none
expect_error 'as in --mpi=mpicc.mpich' build_count none --mpi mpicc.mpich
HLS_MPICC=hlscc expect_error "runs one of HLS's wrappers" build_count none

# The layer has MPICH's interface without its header. What it says must be true.
header=$SOURCE/runtime/site/mpi/mpich.h
{
    printf '#include <%s.h>\n' assert mpi
    # Some builds have two of the types as long long.
    sed '/^#/d; s/^\(typedef long MPI_Aint\), MPI_Count, MPI_Offset;/\1;/' "$header"
    echo 'int main(void) { assert(sizeof(MPI_Count) == sizeof 0L && sizeof(MPI_Offset) == sizeof 0L);'
    sed -En 's/^#define (MPI_[A-Z_]+) (.*)/assert(\1 == \2);/p' "$header"
    echo '}'
} >interface.c
expect_match MPI_IN_PLACE interface.c
mpicc.mpich -Wall -Werror interface.c -o interface
./interface
