#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# hlscxx and hlsfort link the bindings that come with HLS, not Open MPI's.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

hlscxx "$HERE/project/main.cc" -o in_cxx
hlsfort "$HERE/project/main.f90" -o in_fortran
ldd in_cxx in_fortran >libraries
! has_cxx_bindings || expect_match 'libmpi_cxx.*/lib/hls/' libraries
expect_match 'libmpi_mpifh.*/lib/hls/' libraries
expect_no_match 'libopen-pal|not found' libraries
expect_shared ./in_cxx
expect_shared ./in_fortran
