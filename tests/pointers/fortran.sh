#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A shared pointer or allocatable must not be associated with one rank's own data.
# shellcheck source=helpers.bash
source "$TESTS/pointers/helpers.bash"

cat >program.f90 <<'END'
module tables
    type row
        real, allocatable :: values(:)
        integer, pointer :: count => null()
    end type
    real, pointer :: view(:, :) => null()
    real, allocatable :: values(:)
    type(row), allocatable :: rows(:)
    real, target :: shared(4, 4), own(4, 4)
    !$hls node(view, values, rows, shared)
end module
program main
    use tables
    character :: mode
    integer, pointer :: count
    real, allocatable :: mine(:)
    call get_command_argument(1, mode)
    allocate (count, mine(9))
    mine = 1
    if (mode == '0') then
        !$hls single(view, values, rows)
        view => shared(2:, :)
        values = mine
        allocate (rows(9))
        rows(9)%values = mine
        allocate (rows(9)%count)
        !$hls end single
    else if (mode == '1') then
        !$hls single(view) ! stop 1: view a global variable
        view => own
        !$hls end single
    else if (mode == '2') then
        !$hls single(values) ! stop 2: values its private heap
        call move_alloc(mine, values)
        !$hls end single
    else
        !$hls single(rows) ! stop 3: rows its private heap
        allocate (rows(9))
        rows(9)%count => count
        !$hls end single
        print *, rows(9)%count
    end if
end program
END
hlsfort -O2 -fchecking program.f90 -o program
expect_stops program.f90 ./program
