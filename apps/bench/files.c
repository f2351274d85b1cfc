// SPDX-License-Identifier: GPL-3.0-or-later
// Collective file access in which the ranks interleave doubles, as the columns of a matrix do.
//
//     files DOUBLES-PER-RANK
#include "measure.h"

static int count;
static double *values;
static MPI_File file;

static void write_column(long number) {
    values[count - 1] = (double)(number + rank);
    MPI_File_write_at_all(file, 0, values, count, MPI_DOUBLE, MPI_STATUS_IGNORE);
}

static void read_column(long number) {
    (void)number;
    values[count - 1] = -1;
    MPI_File_read_at_all(file, 0, values, count, MPI_DOUBLE, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
    start();
    count = argc == 2 ? (int)strtol(argv[1], NULL, 10) : 0;
    require(count > 0, "there is a number of doubles");
    values = calloc(count, sizeof *values);
    require(values, "there is memory for the column");

    MPI_Datatype column;
    MPI_Type_create_subarray(2, (int[]){count, ranks}, (int[]){count, 1}, (int[]){0, rank},
                             MPI_ORDER_C, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
    int error = MPI_File_open(MPI_COMM_WORLD, "columns.tmp", mode, MPI_INFO_NULL, &file);
    require(error == MPI_SUCCESS, "a file can be made here");
    MPI_File_set_view(file, 0, MPI_DOUBLE, column, "native", MPI_INFO_NULL);

    long last =
        measure(&(struct trial){"file-write", "-", count, 1, write_column, NULL, false}, 0.05);
    measure(&(struct trial){"file-read", "-", count, 1, read_column, NULL, false}, 0.05);
    require(values[count - 1] == (double)(last + rank), "the column is read as it was written");
    MPI_File_close(&file);
    MPI_Type_free(&column);
    return MPI_Finalize();
}
