! SPDX-License-Identifier: GPL-3.0-or-later
! A data representation that negates on writing alone. Open MPI has none, so PEER=1 fails.
! ranks: 1
include 'tests/bindings/check.inc'
module negation
  use checks
  implicit none
contains
  subroutine negate(numbers, type, count, stored, position, state, error)
    integer :: numbers(*), type, count, stored(count), error
    integer(MPI_OFFSET_KIND) :: position
    integer(aint) :: state
    stored = -numbers(position + 1:position + count)
    error = merge(MPI_SUCCESS, MPI_ERR_TYPE, type == MPI_INTEGER)
  end subroutine

  subroutine extent_in_file(type, extent, state, error)
    integer :: type, error
    integer(aint) :: extent, state
    extent = state
    error = MPI_SUCCESS
  end subroutine
end module

program representation
  use negation
  implicit none
  integer(MPI_OFFSET_KIND), parameter :: origin = 0
  integer :: file, got(2)

  call start()
  call MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL, ierror)
  call MPI_Register_datarep('negated ', MPI_CONVERSION_FN_NULL, negate, extent_in_file, 4_aint, &
                            ierror)
  call MPI_File_open(world, 'data', MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, file, ierror)
  call MPI_File_set_view(file, origin, MPI_INTEGER, MPI_INTEGER, 'negated', MPI_INFO_NULL, ierror)
  call MPI_File_write(file, [3, 4], 2, MPI_INTEGER, MPI_STATUS_IGNORE, ierror)
  call MPI_File_read_at(file, origin, got, 2, MPI_INTEGER, MPI_STATUS_IGNORE, ierror)
  call check(all(got == [-3, -4]), 'converted numbers')
  call MPI_File_close(file, ierror)
  call MPI_Finalize(ierror)
end program
