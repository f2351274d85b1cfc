! SPDX-License-Identifier: GPL-3.0-or-later
! mpif.h in fixed form, and the calls that hold addresses in INTEGERs.
! ranks: 2
      program mpi1
      implicit none
      include 'mpif.h'
      integer ierror, provided, type, extent, bound, keyval, comm, value
      integer lengths(2), offsets(2), types(2), pair(2), first, second
      logical found
      data lengths /1, 1/, offsets /-8, 16/
      data types /MPI_INTEGER, MPI_REAL/

      call MPI_INIT_THREAD(MPI_THREAD_FUNNELED, provided, ierror)
      if (provided .lt. MPI_THREAD_FUNNELED) error stop 'thread level'
      if (MPI_WTICK() .le. 0 .or. MPI_WTICK() .gt. 1) error stop 'tick'
      call MPI_PCONTROL(1)

      call MPI_ADDRESS(pair(1), first, ierror)
      call MPI_ADDRESS(pair(2), second, ierror)
      if (second - first .ne. 4) error stop 'addresses'
      call MPI_TYPE_STRUCT(2, lengths, offsets, types, type, ierror)
      call MPI_TYPE_EXTENT(type, extent, ierror)
      call MPI_TYPE_LB(type, bound, ierror)
      if (extent .ne. 28 .or. bound .ne. -8) error stop 'struct'
      call MPI_TYPE_HVECTOR(2, 1, -12, MPI_REAL, type, ierror)
      call MPI_TYPE_LB(type, bound, ierror)
      if (bound .ne. -12) error stop 'negative stride'

      call MPI_KEYVAL_CREATE(MPI_DUP_FN, MPI_NULL_DELETE_FN, keyval, 0,
     &                       ierror)
      call MPI_ATTR_PUT(MPI_COMM_WORLD, keyval, -7, ierror)
      call MPI_COMM_DUP(MPI_COMM_WORLD, comm, ierror)
      call MPI_ATTR_GET(comm, keyval, value, found, ierror)
      if (.not. found .or. value .ne. -7) error stop 'attribute'
      call MPI_FINALIZE(ierror)
      end
