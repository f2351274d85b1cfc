#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# timeout: 3000
# The tests of the pragmas, built with --mpi= for another Open MPI than HLS was: conda-forge's 5.
# shellcheck source=../site/helpers.bash
source "$TESTS/site/helpers.bash"
need_command micromamba

commands=$PWD/commands
(
    # shellcheck source=../platforms/lib.bash
    source "$TESTS/platforms/lib.bash"
    name_like_debian "$(conda_prefix openmpi-5 openmpi=5)" "$commands"
)
# Its wrappers would look for conda's own compilers.
export PATH=$commands:$PATH OMPI_CC=gcc OMPI_CXX=g++ OMPI_FC=gfortran
again open-mpi "${PRAGMA_TESTS[@]}" "${MPI_4_TESTS[@]}"
