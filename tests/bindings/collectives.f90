! SPDX-License-Identifier: GPL-3.0-or-later
! MPI_IN_PLACE, weights, logicals, and arrays of datatypes that the communicator sizes.
! ranks: 2 4
! hosts: 2+2
include 'tests/bindings/check.inc'
program collectives
  use checks
  implicit none
  integer, allocatable :: ones(:), offsets(:), types(:)
  integer, allocatable, volatile :: table(:), copy(:)
  integer, volatile :: got(2), comm
  integer :: i, total, request, sources, destinations, extents(2), coordinates(2), weights(2)
  logical :: periodic(2), weighted

  call start()
  total = rank + 1
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, world, ierror)
  call check(total == ranks * (ranks + 1) / 2, 'a reduction in place')

  ones = [(1, i = 1, ranks)]
  offsets = [(4 * i, i = 0, ranks - 1)]
  types = MPI_INTEGER * ones
  table = [(100 * rank + i, i = 0, ranks - 1)]
  copy = table
  if (rank == 0) then
    call MPI_Scatter(table, 1, MPI_INTEGER, MPI_IN_PLACE, 1, MPI_INTEGER, 0, world, ierror)
  else
    call MPI_Scatter(table, 1, MPI_INTEGER, total, 1, MPI_INTEGER, 0, world, ierror)
    call check(total == rank, 'a scatter')
  end if
  call MPI_Alltoallw(MPI_IN_PLACE, [0], [0], [-1], table, ones, offsets, types, world, ierror)
  call check(all(table == [(100 * i + rank, i = 0, ranks - 1)]), 'MPI_Alltoallw in place')
  call MPI_Ialltoallw(table, ones, offsets, types, copy, ones, offsets, types, world, request, &
                      ierror)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
  call check(all(copy == [(100 * rank + i, i = 0, ranks - 1)]), 'MPI_Ialltoallw')

  call MPI_Comm_idup(world, comm, request, ierror)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
  call MPI_Comm_compare(world, comm, total, ierror)
  call check(total == MPI_CONGRUENT, 'MPI_Comm_idup')
  call MPI_Comm_free(comm, ierror)

  call MPI_Cart_create(world, 2, [ranks, 1], [.false., .true.], .false., comm, ierror)
  call MPI_Cart_get(comm, 2, extents, periodic, coordinates, ierror)
  call check(all(periodic .eqv. [.false., .true.]) .and. coordinates(1) == rank, 'logicals')
  call MPI_Comm_free(comm, ierror)
  call MPI_Cart_create(world, 1, [ranks], [.false.], .false., comm, ierror)
  call exchange()
  call check(got(1) == rank - 1 .and. got(2) == merge(next, -1, next > 0), 'cartesian neighbours')

  call MPI_Dist_graph_create_adjacent(world, 1, [previous], MPI_UNWEIGHTED, 1, [next], &
                                      MPI_UNWEIGHTED, MPI_INFO_NULL, .false., comm, ierror)
  call MPI_Dist_graph_neighbors_count(comm, sources, destinations, weighted, ierror)
  call check(.not. weighted, 'MPI_UNWEIGHTED')
  call exchange()
  call check(all(got == [previous, -1]), 'neighbours in a distributed graph')
  call MPI_Dist_graph_create_adjacent(world, 1, [previous], [8], 1, [next], [8], MPI_INFO_NULL, &
                                      .false., comm, ierror)
  call MPI_Dist_graph_neighbors(comm, 1, got(1:1), weights(1:1), 1, got(2:2), weights(2:2), ierror)
  call check(all(got == [previous, next]) .and. all(weights == 8), 'weights')
  call MPI_Comm_free(comm, ierror)
  call MPI_Finalize(ierror)
contains
  subroutine exchange()
    integer :: pair(2) = MPI_INTEGER
    got = -1
    call MPI_Neighbor_alltoallw(rank, [1, 1], [0_aint, 0_aint], pair, got, [1, 1], &
                                [0_aint, 4_aint], pair, comm, ierror)
    call MPI_Comm_free(comm, ierror)
  end subroutine
end program
