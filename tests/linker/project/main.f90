! SPDX-License-Identifier: GPL-3.0-or-later
program main
    use mpi
    implicit none
    integer :: rank, ranks, total, error

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
    call MPI_Reduce(rank, total, 1, MPI_INTEGER, MPI_SUM, 0, MPI_COMM_WORLD, error)
    if (rank == 0) print '(i0, " ranks add up to ", i0)', ranks, total
    call MPI_Finalize(error)
end program
