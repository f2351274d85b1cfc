#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A project that takes FindMPI's folders and libraries, but not its flags, is told what it loses.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

use_plugin_compilers
CFLAGS='-Werror' CXXFLAGS='-Werror' cmake -S "$HERE/project" -B . -DLANGUAGES='C;CXX;Fortran' \
    -DUSE=VARIABLES -DMPI_C_COMPILER=hlscc -DMPI_CXX_COMPILER=hlscxx -DMPI_Fortran_COMPILER=hlsfort
expect_status 0 cmake --build .
expect_equal 2 "$(grep -c 'note: .*the HLS plugin is not loaded' err)"

# Installing takes away the run path.
cmake --install . --prefix installed
for program in in_c in_cxx in_fortran; do
    expect_status 0 hlsrun -n 3 "installed/bin/$program"
    expect_equal '1 of 3 ranks see 42' "$(<out)"
    expect_equal 1 "$(grep -c "$program was .* compiled without its plugin.*MPI::MPI_" err)"
done
