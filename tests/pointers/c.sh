#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Shared data that leads to one rank's private data stops the job, and what only looks so does not.
# shellcheck source=helpers.bash
source "$TESTS/pointers/helpers.bash"

cat >program.c <<'END'
#include <assert.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
struct node { struct node *next; void *data; };
struct row { int size; double *values; };
static struct node *list;
static struct row *rows;
static double *pointer, narrow[4], wide[4], global[4];
static struct copied { int size; double *used, *unused[2]; } copied;
static int count;
static struct {
    const char *literal, *argument, *setting, *end;
    const double *constant;
    MPI_Comm world;
    MPI_Datatype type;
    FILE *output, *file;
    uintptr_t number;
    union { void *pointer; long number; } either;
    void *sentinel, *function;
    double *mapped;
} harmless = {"literal"};
#pragma hls node(list, rows, pointer, wide, count, copied, harmless)
#pragma hls core(narrow)
static double *of_core;
#pragma hls core(of_core)
static const double constants[] = {1, 2};

__attribute__((noipa)) static void prepend(void *data) {
    struct node *node = malloc(sizeof *node);
    *node = (struct node){list, data};
    list = node;
}

static void make_rows(double *last) {
    rows = calloc(1000, sizeof *rows);
    rows[999].values = last;
}

// As if the stack had left the address in the fields that are not set.
__attribute__((noipa)) static struct copied make_copied(double *used, double *leftover) {
    struct copied result;
    for (size_t i = 0; i < sizeof result; i += sizeof leftover)
        memcpy((char *)&result + i, &leftover, sizeof leftover);
    result.used = used;
    return result;
}

static void do_no_harm(char **argv, double *local) {
#pragma hls single(harmless, rows, pointer)
    {
        harmless.argument = argv[1];
        harmless.setting = getenv("PATH");
        harmless.end = (char *)(wide + 4);
        harmless.constant = constants;
        harmless.world = MPI_COMM_WORLD;
        harmless.type = MPI_DOUBLE;
        harmless.output = stdout;
        harmless.file = fopen("/dev/null", "r");
        harmless.number = harmless.either.number = (uintptr_t)local;
        harmless.sentinel = (void *)-1;
        harmless.function = prepend;
        if (!getenv("SITE")) // No process has the mappings of another.
            harmless.mapped =
                mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        pointer = local;
        pointer = wide;
        for (int size = 4; size <= 40000; size *= 100) { // Leftovers, in room that is not yet used.
            struct row *volatile scratch = malloc(size * sizeof *scratch);
            for (int i = 0; i < size; i++)
                scratch[i].values = local;
            free(scratch);
            rows = malloc(size * sizeof *rows);
            prepend(rows);
        }
        list->next->next->next = list;
    }
#pragma hls single(copied)
    copied = make_copied(wide, local);
    assert(copied.used == wide);
#pragma hls single(of_core)
    of_core = wide;
}

int main(int argc, char **argv) {
    double local[4], *small = malloc(8), *large = malloc(1 << 24);
    switch (atoi(argv[1])) {
    case 0:
        do_no_harm(argv, local);
        break;
    case 1:
#pragma hls single(pointer) // stop 1: pointer a global variable
        pointer = global + 1;
        break;
    case 2:
#pragma hls single(pointer) nowait // stop 2: pointer a local variable
        pointer = local;
        break;
    case 3:
#pragma hls single(count, pointer) // stop 3: pointer its private heap
        pointer = small;
        break;
    case 4:
#pragma hls single(pointer) // stop 4: pointer its own 'narrow' \(core\)
        pointer = narrow;
        break;
    case 5:
#pragma hls single(list) // stop 5: list a local variable
        for (int i = 0; i < 1000; i++)
            prepend(i ? NULL : local);
        break;
    case 6:
#pragma hls single(rows) // stop 6: rows its private heap
        make_rows(large);
        break;
    case 7:
#pragma hls single(copied) // stop 7: copied followed at main.* its private heap
        copied = make_copied(large, local);
        return copied.used[1000];
    case 8:
        for (int turn = 0; turn < 100; turn++) {
#pragma hls single(pointer) // stop 8: pointer a global variable
            pointer = turn == 50 ? global : wide;
        }
    }
}
END
hlscc -O2 -fchecking program.c -o program
expect_stops program.c ./program
expect_status 0 hlsrun -n 1 ./program 1
expect_status 0 hlsrun -n 2 --no-check ./program 1

cat >static.c <<'END'
int size, *stray = &size;
#pragma hls node(stray)
int main(void) {}
END
expect_error "static.c:1:.*stray.* gets the address of .*size" hlscc static.c
sed -i 's/^int size,/extern int size; int/' static.c
echo 'int size;' >size.c
hlscc static.c size.c
expect_error "'stray' with a pointer to a global .* initialiser at static.c:1," hlsrun -n 2 ./a.out
