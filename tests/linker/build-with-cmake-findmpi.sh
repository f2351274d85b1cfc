#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# CMake's FindMPI learns the plugin and the libraries from the wrappers.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

cmake -S "$HERE/project" -B . -DLANGUAGES='C;CXX;Fortran' -DMPI_C_COMPILER=hlscc \
    -DMPI_CXX_COMPILER=hlscxx -DMPI_Fortran_COMPILER=hlsfort
cmake --build .
expect_match "^MPI_mpi_LIBRARY:FILEPATH=$BUILD/lib/hls/" CMakeCache.txt
expect_shared ./in_c
expect_sum ./in_cxx
expect_sum ./in_fortran
