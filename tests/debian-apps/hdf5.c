// SPDX-License-Identifier: GPL-3.0-or-later
// Each rank writes interleaved columns of a table, and reads those of its neighbour.
#include "tests/check.h"

#include <hdf5.h>

enum {
    ROWS = 64,
    OWN_COLUMNS = 24
};

static int rank, size;

static int value_at(int owner, int cell) {
    return cell * size + owner;
}

static void select_columns(hid_t table, int owner) {
    CHECK(H5Sselect_hyperslab(table, H5S_SELECT_SET, (hsize_t[]){0, owner}, (hsize_t[]){1, size},
                              (hsize_t[]){ROWS, OWN_COLUMNS}, NULL) >= 0);
}

static void exchange(hid_t file, const char *name, hid_t layout, H5FD_mpio_xfer_t mode) {
    int cells[ROWS * OWN_COLUMNS];
    hid_t memory = H5Screate_simple(1, (hsize_t[]){ROWS * OWN_COLUMNS}, NULL);
    hid_t table = H5Screate_simple(2, (hsize_t[]){ROWS, (hsize_t)OWN_COLUMNS * size}, NULL);
    hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_dxpl_mpio(transfer, mode);
    hid_t set = H5Dcreate2(file, name, H5T_NATIVE_INT, table, H5P_DEFAULT, layout, H5P_DEFAULT);

    for (int cell = 0; cell < ROWS * OWN_COLUMNS; cell++)
        cells[cell] = value_at(rank, cell);
    select_columns(table, rank);
    CHECK(H5Dwrite(set, H5T_NATIVE_INT, memory, table, transfer, cells) >= 0);
    CHECK(H5Fflush(file, H5F_SCOPE_GLOBAL) >= 0);
    MPI_Barrier(MPI_COMM_WORLD);

    int neighbour = (rank + 1) % size;
    select_columns(table, neighbour);
    CHECK(H5Dread(set, H5T_NATIVE_INT, memory, table, transfer, cells) >= 0);
    for (int cell = 0; cell < ROWS * OWN_COLUMNS; cell++)
        CHECK(cells[cell] == value_at(neighbour, cell));
    CHECK(H5Dclose(set) >= 0);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
    hid_t file = H5Fcreate(argv[1], H5F_ACC_TRUNC, H5P_DEFAULT, access);

    hid_t layout = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(layout, false);
    exchange(file, "collective", layout, H5FD_MPIO_COLLECTIVE);
    exchange(file, "independent", layout, H5FD_MPIO_INDEPENDENT);
    H5Pset_chunk(layout, 2, (hsize_t[]){16, 16});
    exchange(file, "chunked", layout, H5FD_MPIO_COLLECTIVE);
    H5Pset_deflate(layout, 6);
    exchange(file, "compressed", layout, H5FD_MPIO_COLLECTIVE);

    CHECK(H5Fclose(file) >= 0);
    return MPI_Finalize();
}
