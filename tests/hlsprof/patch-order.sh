#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# `patch` adds no directive that only some ranks meet, and lets no rank see another's writes early.
# shellcheck source=patch.bash
source "$TESTS/hlsprof/patch.bash"

write_cases app.c <<'END'
static double look_up(int index) {
    if (!lazy[1])
        memset(lazy, 1, sizeof lazy);
    return lazy[index];
}
void try_lazy(void) {
    show(look_up(1));
    if (rank == 1)
        show(look_up(2));
}
void try_left_early(void) {
    for (int turn = 0;; turn++) {
        memset(left_early, 1, sizeof left_early);
        if (turn >= rank)
            break;
    }
}
void try_in_pipeline(void) {
    if (rank > 0)
        MPI_Recv(NULL, 0, MPI_INT, rank - 1, 0, WORLD, MPI_STATUS_IGNORE);
    memset(in_pipeline, 1, sizeof in_pipeline);
    if (rank < ranks - 1)
        MPI_Send(NULL, 0, MPI_INT, rank + 1, 0, WORLD);
}
static void recur(int depth) {
    double *block = malloc(N * sizeof *block);
    memset(block, depth, N * sizeof *block);
    if (depth > 1)
        recur(depth - 1);
    show(block[1]);
    free(block);
}
void try_plain(void) {
    if (ranks > 1)
        memset(plain, 1, sizeof plain); // A comment \
        that goes on.
    else
        MPI_Barrier(WORLD);
    recur(2);
}
void try_read_early(void) {
    if (rank == 0)
        memset(read_early, 1, N * sizeof(double));
    show(read_early[7]);
    MPI_Bcast(read_early, N, MPI_DOUBLE, 0, WORLD);
}
void try_sent_in_parts(void) {
    if (rank == 0)
        memset(sent_in_parts, 1, N * sizeof(double));
    MPI_Bcast(sent_in_parts, PART, MPI_DOUBLE, 0, WORLD);
    show(sent_in_parts[PART]);
    MPI_Bcast(sent_in_parts + PART, 2 * PART, MPI_DOUBLE, 0, WORLD);
}
void try_read_by_root(void) {
    if (rank == 0)
        memset(read_by_root, 1, N * sizeof(double));
    if (rank == 0)
        show(read_by_root[7]);
    MPI_Bcast(read_by_root, N, MPI_DOUBLE, 0, WORLD);
}
void try_others_print(void) {
    if (rank == 0)
        memset(others_print, 1, N * sizeof(double));
    else
        puts("waiting");
    MPI_Bcast(others_print, N, MPI_DOUBLE, 0, WORLD);
}
static void add_up(void *from, double *to) {
    MPI_Allreduce(from, to, N, MPI_DOUBLE, MPI_SUM, WORLD);
}
void try_in_place(void) {
    if (rank == 0)
        memset(in_place, 1, N * sizeof(double));
    add_up(MPI_IN_PLACE, in_place);
}
void try_by_halves(void) {
    double own[N];
    MPI_Comm half;
    MPI_Comm_split(WORLD, rank / 2, 0, &half);
    memset(own, 1 + rank, sizeof own);
    MPI_Allreduce(own, by_halves, N, MPI_DOUBLE, MPI_SUM, half);
    show(by_halves[1]);
    MPI_Allreduce(own, by_halves, N, MPI_DOUBLE, MPI_SUM, WORLD);
}
void try_running_sum(void) {
    for (int i = rank * PART; i < (rank + 1) * PART; i++)
        running_sum[i] = i ? running_sum[i - 1] + 1 : 1;
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, running_sum, PART, MPI_DOUBLE, WORLD);
}
void try_read_first(void) {
    show(read_first[5]);
    for (int i = rank * PART; i < (rank + 1) * PART; i++)
        read_first[i] = i;
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, read_first, PART, MPI_DOUBLE, WORLD);
}
void try_read_past_barrier(void) {
    const double *alias = read_past_barrier;
    for (int i = rank * PART; i < (rank + 1) * PART; i++)
        read_past_barrier[i] = i;
    MPI_Barrier(WORLD);
    show(alias[5]);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, read_past_barrier, PART, MPI_DOUBLE, WORLD);
}
#include <errno.h>
void try_sets_errno(void) {
    errno = 0;
    for (int i = 0; i < N; i++)
        sets_errno[i] = strtod(i ? "1" : "1e999", NULL);
    show(errno);
}
double unread(void);
void try_calls_unread(void) {
    for (int i = 0; i < N; i++)
        calls_unread[i] = unread();
}
END
cat >unread.c <<'END'
#ifdef OTHER
float unread(void) {
#else
double unread(void) {
#endif
    return 1;
}
END
port mpicc.openmpi hlscc 'app.c unread.c'
expect_equal 'plain read_by_root read_first' "$(shared)"
expect_added '#pragma hls barrier(read_first)'
expect_left_alone lazy 'depends on rank'
expect_left_alone left_early rank
expect_left_alone in_pipeline 'may wait for a rank'
expect_left_alone block 'cannot simply be static'
for name in read_early sent_in_parts read_past_barrier; do
    expect_left_alone $name 'before the ranks have exchanged'
done
expect_left_alone others_print 'also prints'
expect_left_alone in_place "reduces the ranks' own values"
expect_left_alone by_halves 'may not have all ranks'
expect_left_alone running_sum 'may read the parts of others'
expect_left_alone calls_unread 'unread.c do not pair up'
expect_left_alone sets_errno 'may set errno'
