#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Module arrays, allocatables, saved locals and common blocks get Fortran's directives.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >app.f90 <<'END'
module tables
  real(8) :: fixed(100000) ! fixed
  real(8), allocatable :: grown(:, :) ! grown
  real(8), allocatable :: own(:)
end module

program app
  use mpi
  use tables
  real(8), save :: kept(50000) ! kept
  real(8) :: first(1000), second(1000)
  common /block/ first, second ! block
  real(8) :: loose(1000)
  common loose ! blank
  integer :: rank, error
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  allocate(grown(512, 256)) ! allocate
  allocate(own(100000))
  fixed = 1; grown = 2; kept = 3; first = 4; second = 5; loose = 6; own = rank + 1
  call MPI_Barrier(MPI_COMM_WORLD, error) ! barrier
  deallocate(grown)
  call MPI_Finalize(error)
end program
END
at() {
    line_of "$1" app.f90
}

mpif90.openmpi -g app.f90 -o app
record -- hlsrun -n 2 ./app
expect_equal "$(at fixed):!\$hls node(fixed) $(at grown):!\$hls node(grown) \
$(at kept):!\$hls node(kept) $(at block):!\$hls node(/block/) $(at blank):!\$hls node(//)" \
    "$(pragmas)"
expect_match "^heap from app.f90:$(at allocate): saves 1.0 MiB" text
expect_match "between the start and MPI_Barrier #1 at app.f90:$(at barrier)" text
expect_no_match 'No common global' text
