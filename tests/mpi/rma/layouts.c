// SPDX-License-Identifier: GPL-3.0-or-later
// Puts and gets of any size through nested layouts, whose types are freed while they are under way,
// and more operations in an epoch than an origin keeps open.
// ranks: 2
// hosts: 1+1 1+2+1
#include "tests/mpi/p2p/world.h"

enum {
    CELLS = 600000,
    SMALL_PUTS = 3000
};

static int exposed[CELLS], model[CELLS], packed[CELLS], fetched[CELLS];
static MPI_Win window;

static MPI_Datatype nested(int count, int depth) {
    MPI_Datatype type = MPI_INT, outer;
    for (int level = 0; level < depth; level++, type = outer) {
        MPI_Type_create_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){4, 0, 12L << (2 * level)},
                               (MPI_Datatype[]){type, MPI_INT, type}, &outer);
        if (level > 0)
            MPI_Type_free(&type);
    }
    MPI_Type_contiguous(count, type, &outer);
    if (depth > 0)
        MPI_Type_free(&type);
    MPI_Type_commit(&outer);
    return outer;
}

static void put_and_get(int count, int depth) {
    MPI_Datatype type = nested(count, depth);
    int bytes;
    MPI_Type_size(type, &bytes);
    int items = bytes / (int)sizeof(int);
    for (int i = 0; i < items; i++)
        packed[i] = i + count + depth;
    memset(exposed, 0, sizeof exposed);
    memset(model, 0, sizeof model);
    memset(fetched, 0, sizeof fetched);
    MPI_Unpack(packed, bytes, &(int){0}, model + 3, 1, type, MPI_COMM_SELF);
    MPI_Win_fence(0, window);
    MPI_Put(packed, items, MPI_INT, right, 3, 1, type, window);
    MPI_Win_fence(0, window);
    MPI_Get(fetched + 3, 1, type, left, 3, 1, type, window);
    MPI_Type_free(&type);
    MPI_Win_fence(0, window);
    CHECK(memcmp(model, exposed, sizeof model) == 0 && memcmp(model, fetched, sizeof model) == 0);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_Win_create(exposed, sizeof exposed, sizeof *exposed, MPI_INFO_NULL, MPI_COMM_WORLD,
                   &window);
    for (int depth = 0; depth <= 3; depth++)
        for (int count = 1; count <= 8000; count *= 20)
            put_and_get(depth == 0 ? 50 * count : count, depth);
    MPI_Win_fence(0, window);
    for (int i = 0; i < SMALL_PUTS; i++)
        MPI_Put(&packed[i], 1, MPI_INT, right, i, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    CHECK(memcmp(packed, exposed, SMALL_PUTS * sizeof(int)) == 0);
    MPI_Win_free(&window);
    return MPI_Finalize();
}
