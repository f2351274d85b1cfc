! SPDX-License-Identifier: GPL-3.0-or-later
! A procedure pointer in shared data runs with the calling rank's variables.
! ranks: 3
! flags: -O2
module models
    implicit none
    type model
        procedure(own_rank), pointer, nopass :: evaluate => null()
    end type
    type(model) :: table
    !$hls node(table)
    integer :: rank
contains
    integer function own_rank()
        own_rank = rank
    end function
end module

program main
    use mpi
    use models
    implicit none
    integer :: error
    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    !$hls single(table)
    associate (entry => table)
        entry%evaluate => own_rank
    end associate
    !$hls end single
    if (table%evaluate() /= rank) error stop 1
    call MPI_Finalize(error)
end program
