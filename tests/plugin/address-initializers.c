// SPDX-License-Identifier: GPL-3.0-or-later
// Static data, shared or not, may be initialised with addresses of HLS variables.
// ranks: 1 3
#include "tests/check.h"

#include <mpi.h>
#include <stdint.h>

static int table[8] = {0, 1, 2, 3, 4, 5, 6, 7};
#pragma hls node(table)

struct link {
    const char *name;
    struct link *next;
};
static struct link ring[2] = {{"first", &ring[1]}, {"second", ring}};
static int *cursor = table + 1;
#pragma hls node(ring)
#pragma hls node(cursor) concurrent

int *plain = &table[2];
static int *const constant = table + 3;
static uintptr_t as_number = (uintptr_t)&table[4];
static int **literal = (int *[]){NULL, &table[5]};
static struct __attribute__((packed)) {
    char tag;
    union {
        long number;
        int *pointer;
    } items[4];
} nested[3] = {[1 ... 2] = {'x', {[0].number = 9, [2 ... 3].pointer = &table[6]}}};

static int seen_by_constructor;

// A rank that starts late must not undo this by initialising `cursor` again.
__attribute__((constructor(101))) static void construct(void) {
    seen_by_constructor = *plain;
    __atomic_fetch_add(&cursor, sizeof *cursor, __ATOMIC_RELAXED);
}

static int function_statics(void) {
    static int *private = &table[7];
    static int *shared = &table[7];
#pragma hls node(shared)
    return *private + *shared;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int ranks;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
#pragma hls barrier(cursor)
    CHECK(cursor == table + 1 + ranks && seen_by_constructor == 2);
    CHECK(ring[0].next->name[0] == 's' && ring[1].next == ring);
    CHECK(plain == &table[2] && *constant == 3 && as_number == (uintptr_t)&table[4]);
    CHECK(!literal[0] && *literal[1] == 5 && function_statics() == 14);
    for (int index = 1; index < 3; index++) {
        CHECK(nested[index].tag == 'x' && nested[index].items[0].number == 9);
        CHECK(!nested[index].items[1].pointer && *nested[index].items[3].pointer == 6);
    }
    MPI_Finalize();
}
