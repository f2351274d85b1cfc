#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Arrays of modules and of the main program are ported, in free and in fixed form.
# shellcheck source=patch.bash
source "$TESTS/hlsprof/patch.bash"

cat >tables.f90 <<'END'
module tables
    implicit none
    integer, parameter :: n = 262144, m = 16384
    real(8), allocatable :: Opacity(:, :), &
                            sliced(:), small(:) ! A comment.
    real(8) :: from_root(n), summed(n)
    integer :: rows, columns_wanted = 1
    type point
        real(8) :: x
    end type
    interface
        subroutine old(total)
            real(8) total
        end subroutine
    end interface
    interface broadcast
        module procedure broadcast_integers
    end interface
contains
    subroutine broadcast_integers(values)
        use mpi
        integer :: values(:), error
        call MPI_Bcast(values, size(values), MPI_INTEGER, 0, MPI_COMM_WORLD, error)
    end subroutine

    subroutine load(norm)
        real(8), intent(out) :: norm
        integer :: i, j, status
        allocate (opacity(n / 4, columns_wanted), small(1024), stat=status)
        if (status /= 0) stop 'no memory & "more"'
        small = 9
        norm = 0
        columns: do j = 1, size(opacity, 2)
            do i = 1, size(opacity, 1)
                opacity(i, j) = i + j
                norm = norm + opacity(i, j)
            end do
        end do columns
        call scale(opacity, norm)
        rows = size(opacity, 1)
    end subroutine

    subroutine scale(array, by)
        real(8) :: array(:, :), by
        array = array / by
    end subroutine
end module
END
cat >old.f <<'FORTRAN'
      SUBROUTINE OLD(TOTAL)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION THE_FIRST_OF_TWO_LONG_NAMES(131072),
     &          THE_SECOND_OF_TWO_LONG_NAMES(131072)
      SAVE THE_FIRST_OF_TWO_LONG_NAMES, THE_SECOND_OF_TWO_LONG_NAMES
      COMMON /BLOCK/ C(131072)
C     END IF
      TOTAL = 0
      DO 10 J = 0, 1
      DO 10 I = 1, 65536
         THE_FIRST_OF_TWO_LONG_NAMES(I + 65536 * J) = I
         THE_SECOND_OF_TWO_LONG_NAMES(I + 65536 * J) = -2 * I
         TOTAL = TOTAL + I
   10 CONTINUE
      C = 3
      TOTAL = TOTAL + SUM(THE_FIRST_OF_TWO_LONG_NAMES)
     &      + SUM(THE_SECOND_OF_TWO_LONG_NAMES) + SUM(C)
      END
FORTRAN
cat >app.f90 <<'END'
program app
    use mpi
    use tables
    implicit none
    integer :: rank, error, i, unit, settings(1)
    real(8) :: norm, total
    real(8), allocatable :: local(:)
    character(80) :: line
    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    if (rank == 0) settings = 8
    call broadcast(settings)
    columns_wanted = settings(1)
    call load(norm)
    call old(total)
    if (rank == 0) from_root = 4
    call MPI_Bcast(from_root, n, MPI_REAL8, 0, MPI_COMM_WORLD, error)
    allocate (sliced(3 * m))
    forall (i = rank * m + 1:(rank + 1) * m) sliced(i) = 5 * i
    call MPI_Allgather(MPI_IN_PLACE, 0, MPI_REAL8, sliced, m, MPI_REAL8, MPI_COMM_WORLD, error)
    allocate (local(n))
    local = 6
    summed = rank + 7
    call MPI_Allreduce(MPI_IN_PLACE, summed, n, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, error)
    print *, rank, rows, norm, small(1), total, sum(opacity), sum(from_root), sum(sliced), sum(local), sum(summed)
    call MPI_Barrier(MPI_COMM_WORLD, error)
    if (rank == 0) then
        open (newunit=unit, file='/proc/self/smaps_rollup', action='read')
        do i = 1, 3
            read (unit, '(a)') line
        end do
        print '(2a)', 'memory ', line(5:)
    end if
    call MPI_Barrier(MPI_COMM_WORLD, error)
    deallocate (opacity, sliced)
    call MPI_Finalize(error)
end program
END
port mpif90.openmpi hlsfort '-O1 -std=legacy tables.f90 old.f app.f90'
expect_equal 'from_root local opacity sliced small the_first_of_two_long_names the_second_of_two_long_names' \
    "$(shared)"
expect_added "!\$hls node(sliced) concurrent"
expect_added 'save local'
expect_left_alone summed 'rank'
expect_left_alone /block/ 'COMMON'
# shellcheck disable=SC2119 # The program has no arguments.
expect_promised_saving
