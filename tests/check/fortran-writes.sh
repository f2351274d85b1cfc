#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# gfortran copies a row back after an MPI call, on every rank. A column it passes as it is.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

cat >rows.f90 <<'EOF'
program rows
    use mpi
    implicit none
    real(8), save :: matrix(50, 50)
    integer, save :: error
    !$hls node(matrix, error)
    real(8) :: ones(50) = 1
    call MPI_Init(error)
    call MPI_Allreduce(ones, matrix(:, 2), 50, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
    if (any(matrix(:, 2) /= 3)) error stop 'wrong column'
    call MPI_Bcast(matrix(2, :), 50, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, error)
    call MPI_Finalize(error)
end
EOF
hlsfort -O2 -g rows.f90 -o rows
each_way expect_error "wrote to 'matrix' outside 'single' at rows.f90:11; .* contiguous" hlsrun -n 3 ./rows
