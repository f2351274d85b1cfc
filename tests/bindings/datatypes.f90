! SPDX-License-Identifier: GPL-3.0-or-later
! MPI_BOTTOM, addresses, arrays of datatypes and MPI_SIZEOF.
! ranks: 2
include 'tests/bindings/check.inc'
program datatypes
  use checks
  implicit none
  integer, volatile :: number
  double precision, volatile :: fraction
  integer(aint) :: addresses(2), found(2), position
  integer :: record, integers(3), types(3), bytes(5)
  integer(2) :: cube(2, 2, 2)
  complex(8) :: wide
  character :: packed(4)

  call start()
  call MPI_Get_address(MPI_BOTTOM, position, ierror)
  call check(position == 0, 'the address of MPI_BOTTOM')
  call MPI_Get_address(number, addresses(1), ierror)
  call MPI_Get_address(fraction, addresses(2), ierror)
  call check(MPI_Aint_diff(MPI_Aint_add(addresses(1), 8_aint), addresses(1)) == 8, 'arithmetic')
  call MPI_Type_create_struct(2, [1, 1], addresses, [MPI_INTEGER, MPI_DOUBLE_PRECISION], record, &
                              ierror)
  call MPI_Type_commit(record, ierror)
  number = 10 + rank
  fraction = 0.5 + rank
  call MPI_Bcast(MPI_BOTTOM, 1, record, 1, world, ierror)
  call check(number == 11 .and. fraction == 1.5, 'a broadcast from MPI_BOTTOM')

  types = -5
  call MPI_Type_get_contents(record, 3, 2, 2, integers, found, types, ierror)
  call check(all(types == [MPI_INTEGER, MPI_DOUBLE_PRECISION, -5]), 'the types in a struct')
  call check(all(integers == [2, 1, 1]) .and. all(found == addresses), 'its numbers')
  call MPI_Type_free(record, ierror)
  call check(record == MPI_DATATYPE_NULL, 'a freed type')

  position = 0
  call MPI_Pack_external('external32 ', 65, 1, MPI_INTEGER, packed, 4_aint, position, ierror)
  call check(position == 4 .and. packed(4) == 'A', 'a string before a character buffer')

  call MPI_Sizeof(number, bytes(1), ierror)
  call MPI_Sizeof(addresses, bytes(2), ierror)
  call MPI_Sizeof(cube, bytes(3), ierror)
  call MPI_Sizeof(wide, bytes(4), ierror)
  call MPI_Sizeof(packed, bytes(5), ierror)
  call check(all(bytes == [4, 8, 2, 16, 1]), 'MPI_Sizeof')
  call MPI_Finalize(ierror)
end program
