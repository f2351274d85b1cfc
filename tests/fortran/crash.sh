#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# gfortran catches a crash itself, after which the rank and the line are still named.
# shellcheck source=helpers.bash
source "$TESTS/fortran/helpers.bash"

ulimit -c 0
cat >main.f90 <<'END'
integer, pointer :: nowhere => null()
character :: rank
call get_environment_variable('OMPI_COMM_WORLD_RANK', rank)
if (rank == '1') nowhere = 1
end
END
hlsfort -g main.f90
expect_status 139 hlsrun -n 2 ./a.out
expect_match '^hlsrun: rank 1 was killed by signal 11' err
expect_match '^  #0 MAIN__ at main.f90:4$' err
