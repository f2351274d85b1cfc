#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# ThreadSanitizer sees that singles, messages and collectives order the ranks, and finds real races.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

ranks_are_threads || exit 0
build -O1 -fsanitize=thread <<'EOF'
static int table, turn;
#pragma hls node(table)
#pragma hls node(turn) concurrent
static void exchange(int count) {
    int *out = calloc(count, sizeof *out), *in = calloc(count, sizeof *in);
    MPI_Sendrecv(out, count, MPI_INT, (rank + 1) % size, 0, in, count, MPI_INT,
                 (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    out[0] = in[count - 1];
    MPI_Bcast(out, count, MPI_INT, 1, MPI_COMM_WORLD);
    out[0]++;
    MPI_Allreduce(out, in, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    assert(in[0] == size);
    free(out);
    free(in);
}
static void run(void) {
    CASE(race) {
        turn = rank;
        return;
    }
    CASE(atomic) {
        __atomic_add_fetch(&turn, 1, __ATOMIC_SEQ_CST);
        return;
    }
    for (int round = 0; round < 12; round++) {
#pragma hls single(table)
        table = round;
        assert(table == round);
    }
    for (int round = 0; round < 40; round++)
        exchange(round % 10 ? 1 + round % 2 * 1000 : 50000);
    if (rank > 0)
        MPI_Recv(NULL, 0, MPI_INT, rank - 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    turn++;
    if (rank + 1 < size)
        MPI_Send(NULL, 0, MPI_INT, rank + 1, 1, MPI_COMM_WORLD);
#pragma hls barrier(turn)
    assert(turn == size);
    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Barrier(copy);
    MPI_Comm_free(&copy);
}
EOF
for ranks in 2 9; do
    CASE=none expect_status 0 hlsrun -n $ranks --no-check ./program
done
CASE=atomic expect_status 0 hlsrun -n 2 ./program
checks_work_under_thread_sanitizer ||
    CASE=atomic expect_error 'build without -fsanitize=thread' hlsrun -n 2 --check ./program
CASE=race expect_status 66 hlsrun -n 2 --no-check ./program
expect_match 'ThreadSanitizer: data race' err
