! SPDX-License-Identifier: GPL-3.0-or-later
! What the free-form Fortran tests share.
module checks
  use mpi
  implicit none
  integer, parameter :: world = MPI_COMM_WORLD, aint = MPI_ADDRESS_KIND
  integer :: rank, ranks, next, previous, ierror
contains
  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    write (0, '(a, i0, 2a)') 'rank ', rank, ' failed: ', what
    call abort()
  end subroutine

  subroutine start()
    ierror = -1
    call MPI_Init(ierror)
    call check(ierror == MPI_SUCCESS, 'ierror is set')
    call MPI_Comm_rank(world, rank, ierror)
    call MPI_Comm_size(world, ranks, ierror)
    next = modulo(rank + 1, ranks)
    previous = modulo(rank - 1, ranks)
  end subroutine

  integer function class_of(error)
    integer, intent(in) :: error
    integer :: ignored
    call MPI_Error_class(error, class_of, ignored)
  end function
end module
