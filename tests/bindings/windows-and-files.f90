! SPDX-License-Identifier: GPL-3.0-or-later
! ranks: 1 3
! hosts: 1+2
include 'tests/bindings/check.inc'
program windows_and_files
  use checks
  use iso_c_binding
  implicit none
  integer(MPI_OFFSET_KIND), parameter :: far = 2_MPI_OFFSET_KIND**32
  integer(MPI_OFFSET_KIND) :: offset
  integer(aint) :: value
  type(c_ptr) :: base
  integer, pointer, volatile :: cells(:)
  integer :: window, file, got, element, layout, error
  character(MPI_MAX_DATAREP_STRING) :: representation
  logical :: found

  call start()
  call MPI_Win_allocate(8_aint, 4, MPI_INFO_NULL, world, base, window, ierror)
  call c_f_pointer(base, cells, [2])
  cells = 0
  call MPI_Win_fence(0, window, ierror)
  call MPI_Put(rank, 1, MPI_INTEGER, next, 1_aint, 1, MPI_INTEGER, window, ierror)
  call MPI_Accumulate(ranks, 1, MPI_INTEGER, 0, 0_aint, 1, MPI_INTEGER, MPI_SUM, window, ierror)
  call MPI_Win_fence(0, window, ierror)
  call check(all(cells == [merge(ranks**2, 0, rank == 0), previous]), 'a put and a sum')
  call MPI_Win_get_attr(window, MPI_WIN_BASE, value, found, ierror)
  call check(found .and. value == transfer(base, value), 'the base of a window')
  call MPI_Win_get_attr(window, MPI_WIN_SIZE, value, found, ierror)
  call check(found .and. value == 8, 'its size')
  call MPI_Win_get_attr(window, MPI_WIN_DISP_UNIT, value, found, ierror)
  call check(found .and. value == 4, 'its unit')
  call MPI_Win_free(window, ierror)
  call check(window == MPI_WIN_NULL, 'a freed window')

  call MPI_File_open(world, 'absent', MPI_MODE_RDONLY, MPI_INFO_NULL, file, error)
  call check(error /= MPI_SUCCESS, 'a missing file')
  call MPI_File_open(world, 'data   ', MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, file, ierror)
  inquire (file='data', exist=found)
  call check(found, 'a file name loses its blanks')
  call MPI_File_set_view(file, far, MPI_INTEGER, MPI_INTEGER, 'native ', MPI_INFO_NULL, ierror)
  call MPI_File_get_view(file, offset, element, layout, representation, ierror)
  call check(offset == far .and. representation == 'native', 'a view')
  call MPI_File_set_view(file, 0_MPI_OFFSET_KIND, MPI_INTEGER, MPI_INTEGER, 'native', &
                         MPI_INFO_NULL, ierror)
  call MPI_File_write_ordered(file, rank, 1, MPI_INTEGER, MPI_STATUS_IGNORE, ierror)
  call MPI_File_sync(file, ierror)
  call MPI_Barrier(world, ierror)
  offset = next
  call MPI_File_read_at_all(file, offset, got, 1, MPI_INTEGER, MPI_STATUS_IGNORE, ierror)
  call check(got == next, 'what a neighbour wrote')
  call MPI_File_close(file, ierror)
  call check(file == MPI_FILE_NULL, 'a closed file')
  call MPI_Finalize(ierror)
end program
