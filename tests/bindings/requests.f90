! SPDX-License-Identifier: GPL-3.0-or-later
! Statuses, indices that count from 1, and which handles completion makes null.
! ranks: 1 3
include 'tests/bindings/check.inc'
program completion
  use checks
  implicit none
  integer :: requests(3), status(MPI_STATUS_SIZE), statuses(MPI_STATUS_SIZE, 3), indices(3)
  integer :: index, count, message, pool(200)
  integer, volatile :: got(3)
  logical :: flag

  call start()
  requests = MPI_REQUEST_NULL
  call MPI_Waitany(3, requests, index, status, ierror)
  call check(index == MPI_UNDEFINED, 'no index among null requests')
  call MPI_Waitsome(3, requests, count, indices, statuses, ierror)
  call check(count == MPI_UNDEFINED, 'no count among null requests')

  call MPI_Irecv(got(2), 1, MPI_INTEGER, previous, 2, world, requests(2), ierror)
  call MPI_Irecv(got(3), 1, MPI_INTEGER, previous, 3, world, requests(3), ierror)
  call MPI_Testany(3, requests, index, flag, status, ierror)
  call check(.not. flag .and. index == MPI_UNDEFINED, 'nothing was sent yet')
  call MPI_Barrier(world, ierror)
  call MPI_Send(rank, 1, MPI_INTEGER, next, 3, world, ierror)
  call MPI_Waitany(3, requests, index, status, ierror)
  call check(index == 3 .and. got(3) == previous, 'the index of MPI_Waitany')
  call check(status(MPI_SOURCE) == previous .and. status(MPI_TAG) == 3, 'a status')
  call check(requests(3) == MPI_REQUEST_NULL .and. requests(2) /= MPI_REQUEST_NULL, 'handles')
  call MPI_Get_count(status, MPI_BYTE, count, ierror)
  call check(count == 4, 'the count in a status')
  call MPI_Barrier(world, ierror)
  call MPI_Send(rank, 1, MPI_INTEGER, next, 2, world, ierror)
  call MPI_Waitsome(3, requests, count, indices, statuses, ierror)
  call check(count == 1 .and. indices(1) == 2 .and. statuses(MPI_TAG, 1) == 2, 'MPI_Waitsome')

  call MPI_Send_init(rank, 1, MPI_INTEGER, next, 4, world, requests(1), ierror)
  call MPI_Recv_init(got, 1, MPI_INTEGER, previous, 4, world, requests(2), ierror)
  call MPI_Startall(2, requests, ierror)
  call MPI_Waitall(2, requests, statuses, ierror)
  call check(statuses(MPI_TAG, 2) == 4 .and. got(1) == previous, 'an array of statuses')
  call check(all(requests(1:2) /= MPI_REQUEST_NULL), 'persistent requests stay')
  call MPI_Startall(2, requests, ierror)
  call MPI_Wait(requests(2), MPI_STATUS_IGNORE, ierror)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierror)
  call check(all(MPI_STATUS_IGNORE == 0) .and. all(MPI_STATUSES_IGNORE == 0), 'ignored statuses')
  call MPI_Request_free(requests(1), ierror)
  call MPI_Request_free(requests(2), ierror)
  call check(all(requests == MPI_REQUEST_NULL), 'freed requests')

  call MPI_Irecv(got, 1, MPI_INTEGER, previous, 5, world, requests(1), ierror)
  call MPI_Cancel(requests(1), ierror)
  call MPI_Wait(requests(1), status, ierror)
  call MPI_Test_cancelled(status, flag, ierror)
  call check(flag .eqv. .true., 'a cancelled receive')

  pool = 7
  call MPI_Buffer_attach(pool(3), 4 * 198, ierror)
  call MPI_Bsend(rank, 1, MPI_INTEGER, next, 6, world, ierror)
  call MPI_Mprobe(previous, 6, world, message, status, ierror)
  call MPI_Mrecv(got, 1, MPI_INTEGER, message, status, ierror)
  call check(message == MPI_MESSAGE_NULL .and. status(MPI_TAG) == 6, 'a matched probe')
  call MPI_Buffer_detach(pool, count, ierror)
  call check(count == 4 * 198 .and. all(pool(1:2) == 7), 'detaching writes no address')
  call MPI_Finalize(ierror)
end program
