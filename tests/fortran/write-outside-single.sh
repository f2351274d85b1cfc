#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# --check names the variable and the user's line, which the lines added for directives do not shift.
# shellcheck source=helpers.bash
source "$TESTS/fortran/helpers.bash"

cat >main.f90 <<'END'
module tables
    real :: force(1000)
    real, allocatable :: grid(:)
    !$hls node(force, grid)
end module
program main
    use tables
    common /constants/ box
    !$hls node(/constants/)
    !$hls single(force, grid, box)
    force = 1
    allocate(grid(1000), source=2.0)
    box = 3
    !$hls end single
    force = force / 2.5
    grid(7) = 4
    box = box * 2
end program
END
hlsfort -O2 -g main.f90
expect_status 1 hlsrun -n 1 --check ./a.out
expect_match "^hlsrun: rank 0 wrote to 'force' outside 'single' at main.f90:15;" err
expect_match "^hlsrun: rank 0 wrote to a heap block of 'grid' outside 'single' at main.f90:16;" err
expect_match "^hlsrun: rank 0 wrote to 'constants' outside 'single' at main.f90:17;" err
expect_equal 3 "$(grep -c 'wrote to' err)"
