! SPDX-License-Identifier: GPL-3.0-or-later
! Saved variables of procedures, BLOCKs and the main program, with `nowait` and `barrier`.
! ranks: 1 2 5
! flags: -fchecking -fopenmp
program main
    use mpi
    implicit none
    integer :: rank, ranks, error, round
    integer, save :: slots(0:7) = 0, total = 0
    integer, allocatable, save :: heap(:)
    !$hls node(slots) concurrent
    !$hls node(total, heap)
    integer, external :: shared_count, private_count
    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
    slots(rank) = rank + 1
    !$hls barrier(slots)
    if (sum(slots) /= ranks * (ranks + 1) / 2) error stop 1
    do round = 1, 3
        !$hls single(total) nowait
        total = total + 1
        !$hls end single
        !$hls barrier(total, slots)
        if (shared_count() /= round .or. private_count() /= round) error stop 2
    end do
    if (total /= 3) error stop 3
    call inner()
    if (sum(heap) /= 5050) error stop 4
    block
        integer, save :: writer = -1
        !$hls node(writer)
        !$hls single(writer)
        writer = rank
        !$hls end single
        if (writer /= 0) error stop 5
    end block
    call MPI_Finalize(error)
contains
    subroutine inner()
        integer :: i
        !$hls single(heap)
        allocate (heap(100))
        !$hls single(total)
        !$omp parallel do num_threads(2)
        do i = 1, 100
            heap(i) = i
        end do
        !$hls end single
        !$hls end single
    end subroutine
end program

integer function private_count()
    integer, save :: calls = 0
    calls = calls + 1
    private_count = calls
end function

integer function shared_count()
    integer, save :: calls = 0
    !$hls node(calls)
    !$hls single(calls)
    calls = calls + 1
    !$hls end single
    shared_count = calls
end function
