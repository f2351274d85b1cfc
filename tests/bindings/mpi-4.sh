#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Fortran reaches the calls of MPI 4.0, and hlsfort takes mpi_f08 together with directives.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# Open MPI 4's modules do not declare these calls, so they have no interface here.
cat >calls.f90 <<'F'
include 'mpif.h'
integer :: session, group, comm, info, request, error, length, types(2), sent(2), got(2), rank
character(12) :: text
logical :: found
call MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, session, error)
length = len(text)
call MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, length, text, error)
call MPI_Group_from_session_pset(session, text, group, error)
call MPI_Comm_create_from_group(group, 'all', MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, comm, error)
call MPI_Comm_rank(comm, rank, error)
types = MPI_INTEGER
sent = [10, 20] + rank
call MPIX_Alltoallw_init(sent, [1, 1], [0, 4], types, got, [1, 1], [0, 4], types, comm, &
                         MPI_INFO_NULL, request, error)
call MPI_Start(request, error)
call MPI_Wait(request, MPI_STATUS_IGNORE, error)
if (rank == 0) print '(a, 3(1x, i0))', trim(text), length, got
call MPI_Info_create_env(info, error)
call MPI_Info_set(info, 'colour', 'green', error)
length = 3
call MPI_Info_get_string(info, 'colour', length, text, found, error)
if (rank == 0) print '(a, 1x, i0)', trim(text), length
call MPI_Session_finalize(session, error)
end
F
hlsfort calls.f90 -o calls
expect_equal $'mpi://WORLD 11 10 11\ngre 5' "$(hlsrun -n 2 ./calls)"

cat >shared.f90 <<'F'
use mpi_f08
integer, save :: owner
integer :: rank, lowest
!$hls node(owner)
call MPI_Init()
call MPI_Comm_rank(MPI_COMM_WORLD, rank)
!$hls single(owner)
owner = rank + 1
!$hls end single
call MPI_Allreduce(owner, lowest, 1, MPI_INTEGER, MPI_MIN, MPI_COMM_WORLD)
print '(l1)', lowest == owner
call MPI_Finalize()
end
F
hlsfort shared.f90 -o shared
expect_equal $'T\nT' "$(hlsrun -n 2 ./shared)"
