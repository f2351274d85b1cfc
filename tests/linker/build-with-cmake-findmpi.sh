#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# CMake's FindMPI learns the plugin and the libraries from the wrappers, and its tests run under
# hlsrun.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

use_plugin_compilers
cmake -S "$HERE/project" -B . -DLANGUAGES='C;CXX;Fortran' -DMPI_C_COMPILER=hlscc \
    -DMPI_CXX_COMPILER=hlscxx -DMPI_Fortran_COMPILER=hlsfort
expect_status 0 cmake --build .
expect_no_match 'plugin is not loaded' err
expect_match "^MPI_mpi_LIBRARY:FILEPATH=$BUILD/lib/hls/" CMakeCache.txt
expect_ctest 3
expect_no_match 'hlsrun:' Testing/Temporary/LastTest.log
expect_match '^hlsrun \(HLS\)' <("$BUILD/bin/sbin/mpiexec" --version)
