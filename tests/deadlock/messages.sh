#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# When no rank can go on, each says what it waits for, and where.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >stuck.c <<'END'
#include <mpi.h>
static int table[1 << 16];
#pragma hls node(table)
int main(int argc, char **argv) {
    int rank, data[5000];
    MPI_Request requests[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        MPI_Recv(data, 1, MPI_INT, 1, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1)
        MPI_Send(data, 5000, MPI_INT, 0, 8, MPI_COMM_WORLD);
    if (rank == 2) {
        MPI_Irecv(data, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[0]);
        MPI_Ibarrier(MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    if (rank == 3 || rank == 4) {
#pragma hls barrier(table)
    }
    MPI_Barrier(MPI_COMM_WORLD);
}
END
hlscc -g stuck.c -o stuck
expect_status 1 hlsrun -n 12 ./stuck
expect_equal "hlsrun: deadlock: no rank can go on
  rank 0 waits in MPI_Recv (stuck.c:10) for a message from rank 1 with tag 7
  rank 1 waits in MPI_Send (stuck.c:12) for rank 0 to receive 20000 bytes with tag 8
  rank 2 waits in MPI_Waitall (stuck.c:16) for a message from any rank, and 1 more
  ranks 3-4 wait in 'barrier' (stuck.c:19) for ranks 0-2,5-11
  ranks 5-11 wait in MPI_Barrier (stuck.c:21) for ranks 0-1,3-4" "$(cat err)"

cat >ring.f90 <<'END'
use mpi
integer :: rank, error
call MPI_Init(error)
call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
call MPI_Probe(mod(rank + 1, 50), 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
end
END
mpif90.openmpi -g ring.f90 -o ring
expect_status 1 hlsrun -n 50 ./ring
expect_match '^  rank 19 waits in MPI_Probe \(ring.f90:5\) for a message from rank 20 with tag 3$' err
expect_equal '  and 30 more' "$(tail -n 1 err)"

# The line is the user's, not that of a library's header.
cat >bindings.cc <<'END'
#include <mpi.h>
int main() {
    MPI::Init();
    MPI::COMM_WORLD.Probe(0, 4);
}
END
if has_cxx_bindings; then
    mpicxx.openmpi -g bindings.cc -o bindings
    expect_status 1 hlsrun -n 1 ./bindings
    expect_match '^  rank 0 waits in MPI_Probe \(bindings.cc:4\)' err
fi

build_main locks <<'END'
    MPI_Win window;
    MPI_Win_create(&size, sizeof size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    if (rank == 1)
        MPI_Win_lock(argc > 1 ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Barrier(MPI_COMM_WORLD);
END
expect_status 1 hlsrun -n 2 ./locks
expect_match '^  rank 0 waits in MPI_Win_lock .* for rank 1 to unlock the window$' err
expect_status 1 hlsrun -n 2 ./locks shared
expect_match '^  rank 0 waits in MPI_Win_lock .* for the ranks with a shared lock to unlock' err
