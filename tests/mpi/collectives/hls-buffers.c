// SPDX-License-Identifier: GPL-3.0-or-later
// Collectives on HLS data give what separate copies would, at each scope and by each method, also
// when some members use private buffers. No barrier guards the reads: the calls must order them.
// Chosen ranks prepare the buffers outside `single`, so the checks are off.
// ranks: 1 2 5 16
// hosts: 2+2 5+1+3
// hlsrun: --no-check --topology 'package:2 numa:2 l2:2 core:2 pu:1'
#include "tests/mpi/p2p/world.h"

#include <stdbool.h>

enum {
    ITEMS = 20000
};
static long per_node[ITEMS], per_numa[ITEMS], per_cache[ITEMS], *on_heap;
#pragma hls node(per_node, on_heap)
#pragma hls numa(per_numa)
#pragma hls cache(per_cache) level(2)

static long own[ITEMS], input[ITEMS];
static unsigned long long seed = 1;
static MPI_Datatype every_other;
static MPI_Op slow_sum;
static MPI_Comm node;

// Item i of a buffer is word i * stride.
struct trial {
    long *data;
    int count, stride, salt, root;
    bool blocks, is_writer;
    MPI_Datatype type;
    MPI_Op op;
};

#define CALL(Name, Iname, ...)                                  \
    do {                                                        \
        MPI_Request request = MPI_REQUEST_NULL;                 \
        if (trial->blocks)                                      \
            MPI_##Name(__VA_ARGS__, MPI_COMM_WORLD);            \
        else                                                    \
            MPI_##Iname(__VA_ARGS__, MPI_COMM_WORLD, &request); \
        MPI_Wait(&request, MPI_STATUS_IGNORE);                  \
    } while (0)

static void add(void *from, void *to, int *count, MPI_Datatype *type) {
    for (long i = 0, stride = *type == every_other ? 2 : 1; i < *count; i++)
        ((long *)to)[i * stride] += ((long *)from)[i * stride];
}

static void fill(const struct trial *trial, long *data, int first, int count, long offset) {
    for (long i = first; i < first + count; i++)
        data[i * trial->stride] = i + offset;
}

static void expect(const struct trial *trial, int count, long factor, long offset) {
    for (long i = 0; i < count; i++)
        CHECK_EQUAL(factor * i + offset, trial->data[i * trial->stride]);
}

// A sharer that comes late must still see the old values.
static void reset(const struct trial *trial) {
#pragma hls barrier(per_node)
    if (trial->is_writer)
        fill(trial, trial->data, 0, trial->count, -1);
#pragma hls barrier(per_node)
    expect(trial, trial->count, 1, -1);
}

static void broadcast(const struct trial *trial) {
#pragma hls barrier(per_node)
    if (rank == trial->root)
        fill(trial, trial->data, 0, trial->count, trial->salt);
    CALL(Bcast, Ibcast, trial->data, trial->count, trial->type, trial->root);
    expect(trial, trial->count, 1, trial->salt);
}

static void gather(const struct trial *trial) {
    int share = trial->count / size;
    fill(trial, input, 0, share, trial->salt + rank * share);
    CALL(Allgather, Iallgather, input, share, trial->type, trial->data, share, trial->type);
    expect(trial, share * size, 1, trial->salt);
}

static void gather_in_place(const struct trial *trial) {
    int counts[16], places[16];
    for (int i = 0; i < size; i++) {
        places[i] = trial->count * i / size;
        counts[i] = trial->count * (i + 1) / size - places[i];
    }
#pragma hls barrier(per_node)
    fill(trial, trial->data, places[rank], counts[rank], trial->salt);
    CALL(Allgatherv, Iallgatherv, MPI_IN_PLACE, 0, trial->type, trial->data, counts, places,
         trial->type);
    expect(trial, trial->count, 1, trial->salt);
}

static void reduce(const struct trial *trial) {
    fill(trial, input, 0, trial->count, rank);
    CALL(Allreduce, Iallreduce, input, trial->data, trial->count, trial->type, trial->op);
    expect(trial, trial->count, size, size * (size - 1) / 2);
}

static void reduce_in_place(const struct trial *trial) {
    CALL(Allreduce, Iallreduce, MPI_IN_PLACE, trial->data, trial->count, trial->type, trial->op);
    expect(trial, trial->count, size, -size);
}

static void scatter_to_parts(const struct trial *trial) {
    long share = trial->count / size;
    long *part = trial->data + rank * share * trial->stride;
    fill(trial, input, 0, trial->count, trial->salt);
#pragma hls barrier(per_node)
    CALL(Scatter, Iscatter, input, share, trial->type, part, share, trial->type, trial->root);
    for (long i = 0; i < share; i++)
        CHECK_EQUAL(trial->salt + rank * share + i, part[i * trial->stride]);
}

// The lowest rank of each instance reduces on behalf of the others.
static void reduce_inside_single(void) {
    MPI_Comm leaders;
#pragma hls barrier(per_node)
#pragma hls single(per_numa)
    per_numa[0] = rank + 1;
    bool leads = per_numa[0] == rank + 1;
    MPI_Comm_split(MPI_COMM_WORLD, leads, 0, &leaders);
    long total = leads * (rank + 1L);
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
#pragma hls single(per_numa)
    MPI_Allreduce(MPI_IN_PLACE, per_numa, 1, MPI_LONG, MPI_SUM, leaders);
    CHECK_EQUAL(total, per_numa[0]);
}

static bool is_lowest_to_use(const long *data) {
    const long *all[16];
    MPI_Allgather(&data, sizeof data, MPI_BYTE, all, sizeof data, MPI_BYTE, node);
    int lowest = 0, place;
    while (all[lowest] != data)
        lowest++;
    MPI_Comm_rank(node, &place);
    return lowest == place || data == own; // Processes have that at one address.
}

int main(int argc, char **argv) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Type_create_resized(MPI_LONG, 0, 2 * sizeof(long), &every_other);
    MPI_Type_commit(&every_other);
    MPI_Op_create(add, true, &slow_sum);
#pragma hls single(on_heap)
    on_heap = malloc(sizeof own);
    void (*tests[])(const struct trial *) = {broadcast, gather,          gather_in_place,
                                             reduce,    reduce_in_place, scatter_to_parts};
    long *buffers[] = {per_node, per_numa, per_cache, on_heap};
    int counts[] = {1, 14, 16, 48, 500, 513, ITEMS / 2};
    for (int step = 0; step < (argc > 1 ? strtol(argv[1], NULL, 10) : 300); step++) {
        struct trial trial = {buffers[random_below(&seed, 4)], .salt = step};
        trial.count = counts[random_below(&seed, 7)];
        trial.stride = 1 + (int)random_below(&seed, 2);
        trial.root = (int)random_below(&seed, size);
        trial.blocks = random_below(&seed, 2);
        trial.type = trial.stride == 2 ? every_other : MPI_LONG;
        trial.op = trial.stride == 2 ? slow_sum : MPI_SUM;
        if ((int)random_below(&seed, 6) == rank % 3)
            trial.data = own;
        trial.is_writer = is_lowest_to_use(trial.data);
        reset(&trial);
        tests[step % 6](&trial);
    }
    reduce_inside_single();
    return MPI_Finalize();
}
