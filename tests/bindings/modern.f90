! SPDX-License-Identifier: GPL-3.0-or-later
! mpi_f08: its handles and their operators, statuses, callbacks, strings and C pointers.
! ranks: 1 3
! hosts: 1+1
module helpers
  use, intrinsic :: iso_c_binding
  use mpi_f08
  implicit none
  integer :: heard = MPI_SUCCESS
contains
  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    write (0, '(2a)') 'failed: ', what
    call abort()
  end subroutine

  subroutine add(in, inout, count, type)
    type(c_ptr), value :: in, inout
    integer :: count
    type(MPI_Datatype) :: type
    integer, pointer :: left(:), right(:)
    call check(type == MPI_INTEGER, 'the datatype of a reduction')
    call c_f_pointer(in, left, [count])
    call c_f_pointer(inout, right, [count])
    right = left + right
  end subroutine

  subroutine note_error(comm, error)
    type(MPI_Comm) :: comm
    integer :: error
    if (comm == MPI_COMM_WORLD) heard = error
  end subroutine

  logical function are_alike(one, other)
    class(*), intent(in) :: one, other
    class(*), allocatable :: copy
    allocate (copy, source=one)
    are_alike = same_type_as(copy, other) .and. storage_size(copy) == 32
  end function
end module

program modern
  use helpers
  implicit none
  integer :: rank, ranks, next, previous, count, error, keyval, table(2, 4)
  integer, asynchronous :: got(2)
  integer, volatile :: room(100) = 7
  integer, pointer :: cells(:)
  integer(MPI_ADDRESS_KIND) :: value
  logical :: flag
  character(MPI_MAX_OBJECT_NAME) :: text
  type(c_ptr) :: address
  type(MPI_Comm) :: duplicate
  type(MPI_Errhandler) :: handler
  type(MPI_Info) :: info
  type(MPI_Op) :: op
  type(MPI_Request) :: requests(2)
  type(MPI_Status) :: statuses(2)
  type(MPI_Win) :: window

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  error = -1
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  call check(error == MPI_SUCCESS, 'ierror is set')
  call check(MPI_Wtime() >= 0, 'the clock')
  next = modulo(rank + 1, ranks)
  previous = modulo(rank - 1, ranks)
  call check(MPI_COMM_WORLD /= MPI_COMM_SELF, 'the operators')
  call check(are_alike(MPI_COMM_WORLD, MPI_COMM_SELF), 'handles as CLASS(*)')
  call check(.not. are_alike(MPI_COMM_WORLD, MPI_INFO_NULL), 'their types differ')

  table = rank
  call MPI_Irecv(got(1), 1, MPI_INTEGER, previous, 1, MPI_COMM_WORLD, requests(1))
  call MPI_Irecv(got(2), 1, MPI_INTEGER, MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, requests(2))
  call MPI_Send(rank, 1, MPI_INTEGER, next, 1, MPI_COMM_WORLD)
  call MPI_Send(rank, 1, MPI_INTEGER, next, 2, MPI_COMM_WORLD)
  call MPI_Waitall(2, requests, statuses)
  call MPI_Get_count(statuses(2), MPI_BYTE, count)
  call check(all(got == previous) .and. requests(2) == MPI_REQUEST_NULL, 'messages')
  call check(statuses(2)%MPI_SOURCE == previous .and. statuses(2)%MPI_TAG == 2, 'a status')
  call check(count == 4, 'the count of a status')
  call MPI_Sendrecv_replace(table(1, :), 4, MPI_INTEGER, next, 0, previous, 0, MPI_COMM_WORLD, &
                            MPI_STATUS_IGNORE)
  call check(all(table(1, :) == previous) .and. all(table(2, :) == rank), 'a section')

  call MPI_Op_create(add, .true., op)
  count = 1
  call MPI_Allreduce(MPI_IN_PLACE, count, 1, MPI_INTEGER, op, MPI_COMM_WORLD)
  call MPI_Op_free(op)
  call check(count == ranks .and. op == MPI_OP_NULL, 'a reduction in place')

  call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, keyval, 0_MPI_ADDRESS_KIND)
  call MPI_Comm_set_attr(MPI_COMM_WORLD, keyval, 2_MPI_ADDRESS_KIND**40)
  call MPI_Comm_dup(MPI_COMM_WORLD, duplicate)
  call MPI_Comm_get_attr(duplicate, keyval, value, flag)
  call check(flag .and. value == 2_MPI_ADDRESS_KIND**40, 'a predefined callback')

  call MPI_Comm_set_name(duplicate, 'twin')
  call MPI_Comm_get_name(duplicate, text, count)
  call check(text == 'twin' .and. count == 4, 'a name')
  call MPI_Info_create(info)
  call MPI_Info_set(info, 'colour', 'green')
  call MPI_Info_get(info, 'colour', len(text), text, flag)
  call check(flag .and. text == 'green', 'two strings')

  call MPI_Buffer_attach(room, 400)
  call MPI_Buffer_detach(address, count)
  call c_f_pointer(address, cells, [100])
  call check(all(cells == 7) .and. count == 400, 'the detached buffer')

  call MPI_Win_allocate(4_MPI_ADDRESS_KIND, 4, info, duplicate, address, window)
  call c_f_pointer(address, cells, [1])
  call MPI_Win_fence(0, window)
  call MPI_Put(rank, 1, MPI_INTEGER, next, 0_MPI_ADDRESS_KIND, 1, MPI_INTEGER, window)
  call MPI_Win_fence(0, window)
  call MPI_F_sync_reg(cells)
  call check(cells(1) == previous, 'a window')
  call MPI_Win_free(window)

  call MPI_Comm_create_errhandler(note_error, handler)
  call MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler)
  call MPI_Send(rank, 1, MPI_INTEGER, ranks, 0, MPI_COMM_WORLD, error)
  call check(error == MPI_ERR_RANK .and. heard == error, 'an error handler')
  call MPI_Finalize()
end program
