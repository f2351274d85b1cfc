! SPDX-License-Identifier: GPL-3.0-or-later
! User reductions, error handlers, keyvals and generalised requests.
! ranks: 1 3
include 'tests/bindings/check.inc'
module handlers
  use checks
  implicit none
  integer(aint), parameter :: large = 2_aint**40
  integer, volatile :: seen_handle, seen_error
  integer(aint), volatile :: deleted = 0
contains
  subroutine keep_first(in, inout, count, type)
    integer :: count, type, in(count), inout(count)
    call check(type == MPI_INTEGER, 'the datatype of a reduction')
    inout = in
  end subroutine

  subroutine note_error(handle, error)
    integer :: handle, error
    seen_handle = handle
    seen_error = class_of(error)
  end subroutine

  subroutine add_state(handle, keyval, state, value, copy, copied, error)
    integer :: handle, keyval, error
    integer(aint) :: state, value, copy
    logical :: copied
    seen_handle = handle
    copy = value + state
    copied = .true.
    error = MPI_SUCCESS
  end subroutine

  subroutine note_deletion(handle, keyval, value, state, error)
    integer :: handle, keyval, error
    integer(aint) :: value, state
    deleted = value
    error = MPI_SUCCESS
  end subroutine

  subroutine query(state, status, error)
    integer(aint) :: state
    integer :: status(MPI_STATUS_SIZE), error
    status(MPI_TAG) = 12
    call MPI_Status_set_cancelled(status, .false., error)
    call MPI_Status_set_elements(status, MPI_INTEGER, 5, error)
  end subroutine

  subroutine release(state, error)
    integer(aint) :: state
    integer :: error
    state = state + 1
    error = MPI_SUCCESS
  end subroutine

  subroutine cancel(state, complete, error)
    integer(aint) :: state
    logical :: complete
    integer :: error
    if (.not. complete) state = state + 10
    error = MPI_SUCCESS
  end subroutine
end module

program callbacks
  use handlers
  implicit none
  integer :: op, first(2), errhandler, comm, copy, type, keyval, error, request, count
  integer :: status(MPI_STATUS_SIZE)
  integer(aint), volatile :: value
  logical :: found

  call start()
  call MPI_Op_create(keep_first, .false., op, ierror)
  call MPI_Allreduce([rank + 1, rank + 2], first, 2, MPI_INTEGER, op, world, ierror)
  call check(all(first == [1, 2]), 'a reduction in order')
  call MPI_Op_free(op, ierror)

  call MPI_Comm_dup(world, comm, ierror)
  call MPI_Comm_create_errhandler(note_error, errhandler, ierror)
  call MPI_Comm_set_errhandler(comm, errhandler, ierror)
  call MPI_Errhandler_free(errhandler, ierror)
  call MPI_Isend(rank, 1, MPI_INTEGER, ranks, 0, comm, request, error)
  call check(seen_handle == comm .and. seen_error == MPI_ERR_RANK, 'an error handler')
  call check(class_of(error) == MPI_ERR_RANK, 'a failed call')
  call MPI_Send(rank, 1, 12345, rank, 0, comm, error)
  call check(class_of(error) == MPI_ERR_TYPE, 'a number that names no datatype')

  call MPI_Comm_create_keyval(add_state, note_deletion, keyval, large, ierror)
  call MPI_Comm_set_attr(comm, keyval, large + 1, ierror)
  seen_handle = -1
  call MPI_Comm_dup(comm, copy, ierror)
  call MPI_Comm_get_attr(copy, keyval, value, found, ierror)
  call check(found .and. value == 2 * large + 1 .and. seen_handle == comm, 'a copied attribute')
  call MPI_Comm_free_keyval(keyval, ierror)
  call MPI_Comm_free(copy, ierror)
  call check(deleted == 2 * large + 1, 'a deletion after the keyval was freed')
  call MPI_Comm_free(comm, ierror)
  call MPI_Comm_get_attr(world, MPI_TAG_UB, value, found, ierror)
  call check(found .and. value >= 32767 .and. value <= huge(1), 'a predefined attribute')

  call MPI_Type_create_keyval(MPI_TYPE_DUP_FN, MPI_TYPE_NULL_DELETE_FN, keyval, 0_aint, ierror)
  call MPI_Type_dup(MPI_REAL, type, ierror)
  call MPI_Type_set_attr(type, keyval, large, ierror)
  call MPI_Type_dup(type, copy, ierror)
  call MPI_Type_get_attr(copy, keyval, value, found, ierror)
  call check(found .and. value == large, 'MPI_TYPE_DUP_FN')
  call MPI_Type_free(copy, ierror)
  call MPI_Type_free(type, ierror)

  value = 100
  call MPI_Grequest_start(query, release, cancel, value, request, ierror)
  call MPI_Cancel(request, ierror)
  call MPI_Grequest_complete(request, ierror)
  call MPI_Wait(request, status, ierror)
  call MPI_Get_count(status, MPI_INTEGER, count, ierror)
  call check(status(MPI_TAG) == 12 .and. count == 5 .and. value == 111, 'a generalised request')
  call MPI_Finalize(ierror)
end program
