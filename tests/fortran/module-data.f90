! SPDX-License-Identifier: GPL-3.0-or-later
! Static, initialised, allocatable, pointer and derived-type data of a module is shared.
! ranks: 1 3
! hosts: 2+1
! flags: -O2 -Wall -Wextra -Wimplicit-interface -Werror -std=f2008 -fcheck=all -fchecking
module tables
    implicit none
    type grid
        integer :: cells = 7
        integer, allocatable :: weights(:)
        character(:), allocatable :: title
    end type
    integer :: table(1000), runs = 0, primes(3) = [2, 3, 5]
    integer, allocatable :: heap(:, :)
    integer, pointer :: view(:) => null()
    character(8) :: names(2) = 'none'
    type(grid) :: mesh
    !$hls node(table, runs, primes, heap, view, names, mesh)
contains
    subroutine fill(n)
        integer, intent(in) :: n
        integer :: i
        !$hls single(table, heap, view, mesh, names)
        runs = runs + 1
        table = [(i, i = 1, size(table))]
        allocate (heap(n, -1:1), source=n)
        allocate (view(n), source=2)
        mesh%weights = [4, 5, 6]
        mesh%title = 'coarse'
        names(2) = 'second'
        !$hls end single
    end subroutine
end module

program main
    use tables
    implicit none
    integer :: n
    do n = 100, 200, 100
        call fill(n)
        if (runs /= n / 100 .or. sum(table) /= 500500 .or. sum(primes) /= 10) error stop 1
        if (sum(heap) /= 3 * n * n .or. lbound(heap, 2) /= -1 .or. sum(view) /= 2 * n) error stop 2
        if (mesh%cells /= 7 .or. sum(mesh%weights) /= 15 .or. mesh%title /= 'coarse') error stop 3
        if (names(1) /= 'none' .or. names(2) /= 'second') error stop 4
        !$hls single(heap)
        deallocate (heap, view)
        !$hls end single
    end do
end program
