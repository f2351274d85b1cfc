#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# timeout: 3000
# The tests of the pragmas, on the processes of conda-forge's MPICH 5.
# shellcheck source=../site/helpers.bash
source "$TESTS/site/helpers.bash"
need_command micromamba

prefix=$(
    # shellcheck source=../platforms/lib.bash
    source "$TESTS/platforms/lib.bash"
    conda_prefix mpich-5.0.0 mpich=5.0.0 # Later builds have Fortran modules for GCC 15.
)
mkdir commands
# Its wrappers would look for conda's own compilers, and leave the libraries' path to them.
for name in mpicc mpicxx mpif90; do
    printf '#!/bin/sh\nexec "%s" -Wl,-rpath,"%s" "$@"\n' "$prefix/bin/$name" "$prefix/lib" \
        >"commands/$name.mpich"
done
chmod +x commands/*
export PATH=$PWD/commands:$PATH MPICH_CC=gcc MPICH_CXX=g++ MPICH_FC=gfortran
export ASAN_OPTIONS=replace_intrin=0 # Its MPI_Init copies more than a block has, HLS or not.
again mpich "${PRAGMA_TESTS[@]}" "${MPI_4_TESTS[@]}"
