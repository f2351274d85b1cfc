! SPDX-License-Identifier: GPL-3.0-or-later
program main
    use mpi
    implicit none
    integer :: rank, ranks, sees, seen, error
    integer, save :: answer
    !$hls node(answer)

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
    !$hls single(answer)
    answer = merge(42, -1, rank == 0)
    !$hls end single
    sees = merge(1, 0, answer == 42)
    call MPI_Reduce(sees, seen, 1, MPI_INTEGER, MPI_SUM, 0, MPI_COMM_WORLD, error)
    if (rank == 0) print '(i0, " of ", i0, " ranks see 42")', seen, ranks
    call MPI_Finalize(error)
end program
