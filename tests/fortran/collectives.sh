#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each of the three bindings reduces, gathers and broadcasts into a shared allocatable.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >binding.f90.in <<'END'
subroutine through_NAME()
  use tables
  USE
  implicit none
  INCLUDE
  integer :: rank, ranks, error, i
  REQUEST :: request
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
!$hls single(table)
  table = 1
!$hls end single
  call MPI_Allreduce(MPI_IN_PLACE, table, size(table), MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  if (any(table /= ranks)) error stop 'NAME: MPI_Allreduce'
  own = rank
  call MPI_Iallgather(own, 1, MPI_INTEGER, table, 1, MPI_INTEGER, MPI_COMM_WORLD, request, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  if (any(table(1:ranks) /= [(i - 1, i = 1, ranks)])) error stop 'NAME: MPI_Iallgather'
  if (rank == 1) then
    call MPI_Bcast(own, size(own), MPI_INTEGER, 1, MPI_COMM_WORLD, error)
  else
    call MPI_Bcast(table, size(own), MPI_INTEGER, 1, MPI_COMM_WORLD, error)
    if (any(table /= 1)) error stop 'NAME: MPI_Bcast'
  end if
end
END
cat >tables.f90 <<'END'
module tables
  integer, allocatable :: table(:)
  integer :: own(50000)
!$hls node(table)
end module
END
cat >main.f90 <<'END'
  use tables
  use mpi_f08
  call MPI_Init()
!$hls single(table)
  allocate (table(size(own)))
!$hls end single
  call through_header()
  call through_module()
  call through_f08()
  call MPI_Finalize()
end
END
binding() {
    sed "s/NAME/$1/; s/^  USE/$2/; s/^  INCLUDE/$3/; s/^  REQUEST/$4/" binding.f90.in >"$1.f90"
}
binding header '' "include 'mpif.h'" integer
binding module 'use mpi' '' integer
binding f08 'use mpi_f08' '' 'type(MPI_Request)'
hlsfort -g -w -fallow-argument-mismatch tables.f90 header.f90 module.f90 f08.f90 main.f90 -o program
expect_status 0 hlsrun -n 3 --report ./program
expect_match '^ *__tables_MOD_table|^ *table ' err
need_hosts
on_hosts 2+2 ./program
