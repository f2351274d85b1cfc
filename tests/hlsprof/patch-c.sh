#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The usual ways to set up a table in C are ported, and those that one rank cannot do for all are not.
# shellcheck source=patch.bash
source "$TESTS/hlsprof/patch.bash"

cat >tables.h <<'END'
enum { N = 1 << 13 };
extern double *loaded; /* Of
                          `count` items. */
extern int count;
struct data { double *values; int *small; int size; };
struct data make_data(int size, int rank);
void load(void);
END
sed 's/$/\r/' <<'END' | head -c -2 >tables.c
#include "tables.h"
#include <stdio.h>
#include <stdlib.h>
double *loaded;
int count;
struct data make_data(int size, int rank) {
    struct data data = {malloc(size * sizeof(double)), calloc(4, sizeof(int)), size};
    if (rank == 0)
        puts("making");
    for (int i = 0; i < size; i++)
        data.values[i] = i + 0.5;
    return data;
}
void load(void) {
    FILE *file = fopen("input", "r");
    double *block = malloc(N * sizeof *block);
    count = fread(block, 1, N * sizeof *block, file);
    fclose(file); loaded = block; }
END
seq 100000 >input
cat >app.c <<'END'
#include "tables.h"
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static int rank, ranks;
static double left[N], right[N], from_root[N], sliced[3 * N], threaded[N], *either, *maybe;
static double summed[N], scratch[N], mixed[N], own[N], sent[N], stencil[3 * N], drawn[N], loud[N];
static double stopped[N], unseen[N], paired[N], counted[N], trifle[512];
static double early[N], first[N], second[N];

static double sum(const void *data, size_t bytes) {
    double total = 0;
    for (size_t i = 0; i < bytes; i++)
        total += ((const unsigned char *)data)[i] * (i % 7);
    return total;
}
#define SHOW(array) printf("%d " #array " %.0f\n", rank, sum(array, N * sizeof(double)))

static double *make(double value) {
    double *block = malloc(N * sizeof *block);
    if (value < 0)
        puts("negative"); // message
    for (int i = 0; i < N; i++)
        block[i] = value + i;
    return block;
}

static void read_or_die(void *items, FILE *file) {
    if (fread(items, sizeof(double), N, file) != N) {
        printf("rank %d cannot read\n", rank);
        exit(1);
    }
}

static void read_files(void) {
    FILE *file = fopen("input", "r");
    read_or_die(early, file);
    printf("%d then %d\n", rank, fgetc(file));
    rewind(file);
    read_or_die(first, file);
    read_or_die(second, file);
    fclose(file);
}

static void portable(int argc) {
    double norm = 0;
    int i;
    for (i = 0; i < N; i++) {
        left[i] = i, right[i] = -i;
        norm += left[i];
    }
    for (i = 0; i < N; i++) left[i] /= norm;
    printf("%d norm %g\n", rank, norm);
    if (rank == 0)
        for (i = 0; i < N; i++)
            from_root[i] = 3 * i;
    MPI_Bcast(from_root, N, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    if (rank == 0) either = make(4);
    else either = malloc(N * sizeof *either);
    MPI_Bcast(either, N, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    for (int round = 0; round < 3; round++) {
        for (i = rank * N; i < (rank + 1) * N; i++)
            if (i == 0)
                sliced[0] = -1;
            else
                sliced[i] = i + round;
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, sliced, N, MPI_DOUBLE, MPI_COMM_WORLD);
        SHOW(sliced);
    }
#pragma omp parallel for num_threads(2) schedule(static)
    for (i = 0; i < N; i++)
        threaded[i] = 5 * i;
    if (argc > 1) {
        puts("other");
        maybe = make(6); // unseen
    } else if (MPI_Barrier(MPI_COMM_WORLD) == MPI_SUCCESS)
        maybe = make(7);
    memset(trifle, 1, sizeof trifle);
}

static void change_unseen(void) {
    unseen[0] = 1;
}

static void unportable(int argc) {
    FILE *log = fopen("log", "w");
    for (int i = 0; i < N; i++)
        summed[i] = i + rank;
    MPI_Allreduce(MPI_IN_PLACE, summed, N, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    for (int i = rank; i < N; i++)
        counted[i]++;
    MPI_Allreduce(MPI_IN_PLACE, counted, N, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < N; i++)
        own[i] = rank;
    for (int i = 0; i < N; i++)
        scratch[i] = own[i];
    SHOW(scratch);
    memset(scratch, 2, sizeof scratch);
    for (int i = 0; i < N; i++)
        mixed[i] = 8 * i, own[i] += mixed[i];
    MPI_Sendrecv(right, N, MPI_DOUBLE, (rank + 1) % ranks, 0, sent, N, MPI_DOUBLE, MPI_ANY_SOURCE, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int round = 0; round < 3; round++) {
        for (int i = rank * N; i < (rank + 1) * N; i++)
            stencil[i] = i + stencil[(i + N) % (3 * N)];
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, stencil, N, MPI_DOUBLE, MPI_COMM_WORLD);
    }
    for (int i = 0; i < N; i++)
        drawn[i] = rand();
    printf("%d next %d\n", rank, rand());
    for (int i = 0; i < N; i++)
        if ((paired[i] = loud[i] = 9 * i) == 9)
            fputs("nine", log);
    for (int i = 0; i < N; i++)
        unseen[i] = 10 * i;
    if (argc > 2)
        change_unseen();
    for (int i = 0; i < N; i++) {
        stopped[i] = 11 * i;
        if (argc > 3)
            return;
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    struct data data;
    if (argc > 1)
        data = make_data(2 * N, rank);
    else
        data = make_data(N, rank);
    double *local = make(12);
    struct data named = make_data(N + 1, rank);
    MPI_Comm_rank(MPI_COMM_WORLD, &named.size);
    printf("%d %g\n", named.size, named.values[2]);
    load();
    read_files();
    portable(argc);
    unportable(argc);
    printf("%d count %d %d\n", rank, count, data.small[1]);
    SHOW(left), SHOW(right), SHOW(from_root), SHOW(either), SHOW(threaded), SHOW(maybe), SHOW(local);
    SHOW(loaded), SHOW(data.values), SHOW(summed), SHOW(scratch), SHOW(mixed), SHOW(own), SHOW(sent);
    SHOW(stencil), SHOW(drawn), SHOW(loud), SHOW(stopped), SHOW(unseen), SHOW(paired), SHOW(counted);
    printf("%g\n", sum(trifle, sizeof trifle));
    SHOW(early), SHOW(first), SHOW(second);
    free(data.small);
    free(data.values);
    free(local);
    return MPI_Finalize();
}
END

cp app.c original.c
port mpicc.openmpi hlscc '-O1 -fopenmp app.c tables.c'
expect_equal 'data either first from_root left loaded local maybe right second sliced threaded' "$(shared)"
expect_added 'static struct data data;'
expect_added 'static double *local;'
expect_added '#pragma hls single(left, right) copyprivate(norm)'
expect_added '#pragma hls barrier(sliced)'
expect_match '^#pragma hls node\(loaded\)' tables.h
expect_no_match $'hls.*[^\r]$' tables.c
expect_match "The run showed no change at app.c:$(line_of unseen original.c);" summary

expect_match "prints alike at app.c:$(line_of message original.c) will come once" summary

expect_match 'node\(stencil\) concurrent' text
expect_match "written at app.c:[0-9]+ > .*, each rank its own part" text
expect_left_alone summed "reduces the ranks' own values"
expect_left_alone counted 'their parts (never overlap|are separate)'
expect_left_alone early 'all ranks go on to read'
expect_left_alone named "keeps the rank's number"
expect_left_alone scratch 'uses own, which may differ'
expect_left_alone mixed 'own'
expect_left_alone sent 'receives into it'
expect_left_alone stencil 'may read the parts of others'
expect_left_alone drawn 'draws random numbers'
expect_left_alone paired 'writes a file on every rank'
expect_left_alone loud 'writes a file on every rank'
expect_left_alone unseen 'the run did not come there'
expect_left_alone stopped 'jumps'
expect_match '^Left alone: 1 more .* under 1% of the peak' summary

# The branches that the run did not take, and the root's data on a second node.
expect_status 0 hlsrun -n 3 ./plain other
results >expected
expect_status 0 hlsrun --check -n 3 ./ported other
expect_equal "$(cat expected)" "$(results)"
need_hosts
expect_status 0 on_hosts 1+2 --check ./ported other
expect_equal "$(cat expected)" "$(results)"
