! SPDX-License-Identifier: GPL-3.0-or-later
! ranks: 1
include 'tests/bindings/check.inc'
program strings
  use checks
  implicit none
  character(MPI_MAX_ERROR_STRING) :: text
  character(4) :: short(2)
  integer :: info, length, class, code
  logical :: found

  call start()
  text = repeat('x', len(text))
  call MPI_Comm_get_name(world, text, length, ierror)
  call check(text == 'MPI_COMM_WORLD' .and. length == 14, 'a name is padded')
  call MPI_Comm_set_name(world, 'two words   ', ierror)
  call MPI_Comm_get_name(world, text, length, ierror)
  call check(text == 'two words' .and. length == 9, 'trailing blanks go')
  call MPI_Comm_set_name(world, '   ', ierror)
  call MPI_Comm_get_name(world, text, length, ierror)
  call check(text == '' .and. length == 0, 'a blank name')
  call MPI_Get_processor_name(text, length, ierror)
  call check(length > 0 .and. len_trim(text) == length, 'the processor name')

  call MPI_Info_create(info, ierror)
  call MPI_Info_set(info, '  key ', ' a value  ', ierror)
  call MPI_Info_get_nthkey(info, 0, text, ierror)
  call check(text == 'key', 'leading blanks go')
  call MPI_Info_get_valuelen(info, 'key', length, found, ierror)
  call check(found .and. length == 7, 'the length of a value')
  call MPI_Info_get(info, 'key', len(text), text, found, ierror)
  call check(found .and. text == 'a value', 'two strings in one call')
  short = 'kept'
  call MPI_Info_get(info, 'absent', 4, short(1), found, ierror)
  call check(.not. found .and. short(1) == 'kept', 'a missing key writes nothing')
  call MPI_Info_get(info, 'key', 4, short(1), found, ierror)
  call check(all(short == ['a va', 'kept']), 'a long value is cut')
  call MPI_Info_free(info, ierror)
  call check(info == MPI_INFO_NULL, 'a freed handle is null')

  call MPI_Add_error_class(class, ierror)
  call MPI_Add_error_code(class, code, ierror)
  call MPI_Add_error_string(code, 'out of tea ', ierror)
  call MPI_Error_string(code, text, length, ierror)
  call check(text == 'out of tea' .and. length == 10, 'an error string')
  call MPI_Finalize(ierror)
end program
