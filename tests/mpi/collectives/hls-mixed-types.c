// SPDX-License-Identifier: GPL-3.0-or-later
// A datatype may reach both HLS data and private memory, from MPI_BOTTOM or from either of them. A
// broadcast of it writes the HLS data only once all have entered.
// ranks: 3
// hosts: 2+1
#include "tests/mpi/p2p/world.h"

#include <unistd.h>

enum {
    COUNT = 5000
};

static int table[COUNT];
#pragma hls node(table)
static int own[COUNT], source[COUNT];

// The second block is itself made of addresses.
static MPI_Datatype mixed_type(const void *base, int *first, int *second) {
    MPI_Aint origin = 0, places[2];
    if (base != MPI_BOTTOM)
        MPI_Get_address(base, &origin);
    MPI_Get_address(first, &places[0]);
    MPI_Get_address(second, &places[1]);
    MPI_Aint halves[] = {places[1] - origin, places[1] - origin + (MPI_Aint)sizeof table / 2};
    MPI_Datatype parts[] = {MPI_INT, MPI_DATATYPE_NULL}, type;
    MPI_Type_create_hindexed_block(2, COUNT / 2, halves, MPI_INT, &parts[1]);
    MPI_Type_create_struct(2, (int[]){COUNT, 1}, (MPI_Aint[]){places[0] - origin, 0}, parts, &type);
    MPI_Type_free(&parts[1]);
    MPI_Type_commit(&type);
    return type;
}

static void expect(const int *values, int value) {
    CHECK(values[0] == value && values[COUNT - 1] == value);
}

static void fill(int *values, int value) {
    for (int i = 0; i < COUNT; i++)
        values[i] = value;
}

// The root has private memory in place of the table, or else shares it.
static void broadcast(void *base, int round, int is_root_private) {
#pragma hls single(table)
    fill(table, is_root_private ? -1 : round);
    fill(source, round);
    fill(own, rank == 0 ? 100 + round : 0);
    MPI_Datatype type = mixed_type(base, rank == 0 && is_root_private ? source : table, own);
    if (rank == 1 && is_root_private) {
        usleep(30000);
        expect(table, -1);
    }
    MPI_Bcast(base, 1, type, 0, MPI_COMM_WORLD);
    if (rank > 0)
        expect(table, round);
    expect(own, 100 + round);
    MPI_Type_free(&type);
}

static void gather_from(void *base) {
    static int all[3][2][COUNT];
    fill(own, rank);
    MPI_Datatype type = mixed_type(base, table, own);
    MPI_Allgather(base, 1, type, all, 2 * COUNT, MPI_INT, MPI_COMM_WORLD);
    expect(all[rank][0], table[0]);
    expect(all[right][1], right);
    MPI_Type_free(&type);
}

static MPI_Datatype type_between(const int *base, const int *block) {
    MPI_Aint from, to;
    MPI_Get_address(base, &from);
    MPI_Get_address(block, &to);
    MPI_Datatype type;
    MPI_Type_create_hindexed_block(1, COUNT, &(MPI_Aint){to - from}, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

// All of the type lies on the other side from the buffer.
static void reach_across(void) {
    static int all[3][COUNT];
    MPI_Datatype outwards = type_between(table, own), inwards = type_between(source, table);
    fill(own, rank);
    MPI_Allgather(table, 1, outwards, all, COUNT, MPI_INT, MPI_COMM_WORLD);
    expect(all[right], right);
    if (rank == 2)
        MPI_Bcast(own, COUNT, MPI_INT, 2, MPI_COMM_WORLD);
    else
        MPI_Bcast(source, 1, inwards, 2, MPI_COMM_WORLD);
    expect(rank == 2 ? own : table, 2);
    MPI_Type_free(&outwards);
    MPI_Type_free(&inwards);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    reach_across(); // Before the wider types, which have all buffers looked at.
    void *bases[] = {own, table, MPI_BOTTOM};
    for (int i = 0; i < 3; i++) {
        broadcast(bases[i], 2 * i, 1);
        broadcast(bases[i], 2 * i + 1, 0);
        gather_from(bases[i]);
    }
    return MPI_Finalize();
}
