#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# find_package(HLS) turns FindMPI to HLS and hlsrun, or refuses if that has found another MPI.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

use_plugin_compilers
configure() {
    cmake -S "$HERE/project" -DLANGUAGES=C "$@"
}

configure -B before -DPACKAGES='HLS;MPI'
configure -B after -DPACKAGES='MPI;HLS' -DMPI_C_COMPILER=hlscc
for folder in before after; do
    cmake --build "$folder"
    (cd "$folder" && expect_ctest 1)
done

configure -B chosen -DPACKAGES='MPI;HLS' -DMPI_C_COMPILER=hlscc -DMPIEXEC_EXECUTABLE=/bin/true
expect_match '^MPIEXEC_EXECUTABLE:[A-Z]+=/bin/true$' chosen/CMakeCache.txt

expect_error MPI_C_COMPILER configure -B other -DPACKAGES='MPI;HLS'
expect_match 'belongs to another MPI' <(xargs <err)
