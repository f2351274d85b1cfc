#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Module arrays, COMMON blocks and allocatables are followed into procedures.
# shellcheck source=helpers.bash
source "$TESTS/advise/helpers.bash"

cat >main.f90 <<'F'
module mesh
  integer, parameter :: n = 512
  real(8) :: rows(n, n)
  real(8), allocatable :: field(:, :)
contains
  subroutine smooth(values)
    real(8) :: values(:, :)
    do j = 1, n
      do i = 1, n
        values(i, j) = values(i, j) / 2
      end do
    end do
  end subroutine
end module
program main
  use mesh
  real(8) :: work(n * n)
  common /scratch/ work
  allocate(field(n, n))
  do k = 1, 3
    call smooth(field)
  end do
  do i = 1, n
    do j = 1, n
      rows(i, j) = 1
    end do
  end do
  work = 2
end program
F
hlsfort --analyze -O2 main.f90 -o app
advise --static app --memory memories.csv
expect_score 'main.f90:19 > main.f90:16' 1 2.88e+04 3 1/0/0 1/0/0
expect_score rows 2 240 2 0/0/0 0/1/0
expect_placed {main.f90:19,__mesh_MOD_rows,scratch_}' @ high_bw'
expect_all_lines_match ./app
