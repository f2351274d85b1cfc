// SPDX-License-Identifier: GPL-3.0-or-later
// Two ranks write a half each, order that in the way that the argument names, and print the sum.
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    HALF = 3000,
    WHOLE = 2 * HALF,
};

static int table[WHOLE], *block;
#pragma hls node(table, block) concurrent
static int rank;
static int *notes; // The rank's own, though on the heap of `block`.

static void fill(int *values) {
    for (int i = rank * HALF; i < (rank + 1) * HALF; i++)
        values[i] = rank + 1;
}

static int sum(const int *values) {
    return values[0] + values[WHOLE - 1];
}

static void clear(void) {
#pragma hls single(table)
    memset(table, 0, sizeof table);
}

static void clear_from_file(void) {
    int file = open("/dev/zero", O_RDONLY);
#pragma hls single(table) local
    if (read(file, table, sizeof table) != sizeof table)
        exit(3);
    close(file);
}

static void note(void) {
    if (notes)
        notes[0] = notes[1] + 1;
}

static void fill_from_file(void) {
    static int values[WHOLE];
    FILE *file = tmpfile();
    fill(values);
    size_t start = (size_t)rank * HALF, size = HALF * sizeof *table;
    if (write(fileno(file), &values[start], size) != (ssize_t)size ||
        pread(fileno(file), &table[start], size, 0) != (ssize_t)size)
        exit(3);
    fclose(file);
}

static void gather(int *values) {
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_INT, values, HALF, MPI_INT, MPI_COMM_WORLD);
}

// These are right without the pragmas too.
static int pass_parts(void) {
    static int result[WHOLE];
    fill(table);
    for (int root = 0; root < 2; root++)
        MPI_Bcast(&table[(size_t)root * HALF], HALF, MPI_INT, root, MPI_COMM_WORLD);
    int total = sum(table);
    clear();
    fill(table);
    MPI_Allreduce(table, result, WHOLE, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    clear();
    fill(table);
    MPI_Allreduce(table, result, WHOLE, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    clear_from_file();
    fill_from_file();
    fill(block);
    note();
#pragma hls barrier(table)
    note();
    gather(table);
    gather(block);
    return (total + sum(result) + sum(table) + sum(block)) / 4;
}

static int read_parts(const char *way) {
    int *values = strcmp(way, "heap") == 0 ? block : table;
    if (strcmp(way, "file") == 0)
        fill_from_file();
    else if (rank == 0 || strcmp(way, "lopsided") != 0)
        fill(values);
    if (strcmp(way, "single") == 0) {
#pragma hls single(block)
        block = NULL;
    } else if (strcmp(way, "summed") == 0) {
        MPI_Allreduce(&table[(size_t)rank * HALF], &(int){0}, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    } else {
        MPI_Barrier(MPI_COMM_WORLD);
    }
    if (strcmp(way, "lopsided") == 0)
        return rank == 0 ? 0 : sum(values);
    int total = sum(values);
    gather(values); // Too late.
    return total;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma hls single(block) local
    {
        block = calloc(WHOLE, sizeof *block);
        notes = calloc(2, sizeof *notes);
    }
    printf("%d\n", strcmp(argv[1], "passed") == 0 ? pass_parts() : read_parts(argv[1]));
    return MPI_Finalize();
}
