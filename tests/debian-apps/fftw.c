// SPDX-License-Identifier: GPL-3.0-or-later
// Transforms a grid that is spread over the ranks, prints a digest of each row, and transforms
// back.
#include "tests/check.h"

#include <complex.h>
#include <fftw3-mpi.h>

enum {
    ROWS = 30,
    COLUMNS = 50
};

static double complex value_at(ptrdiff_t cell) {
    return (double)(cell % 17) + I * (double)(cell * cell % 23);
}

static void transform(fftw_complex *grid, int direction) {
    fftw_plan plan =
        fftw_mpi_plan_dft_2d(ROWS, COLUMNS, grid, grid, MPI_COMM_WORLD, direction, FFTW_ESTIMATE);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    fftw_mpi_init();
    ptrdiff_t rows, first;
    fftw_complex *grid =
        fftw_alloc_complex(fftw_mpi_local_size_2d(ROWS, COLUMNS, MPI_COMM_WORLD, &rows, &first));
    for (ptrdiff_t cell = 0; cell < rows * COLUMNS; cell++)
        grid[cell] = value_at(first * COLUMNS + cell);

    transform(grid, FFTW_FORWARD);
    for (ptrdiff_t row = 0; row < rows; row++) {
        double digest = 0;
        for (int column = 0; column < COLUMNS; column++)
            digest += (column + 1) * cabs(grid[row * COLUMNS + column]);
        printf("%td %a\n", first + row, digest);
    }

    transform(grid, FFTW_BACKWARD);
    for (ptrdiff_t cell = 0; cell < rows * COLUMNS; cell++)
        CHECK(cabs(grid[cell] / (ROWS * COLUMNS) - value_at(first * COLUMNS + cell)) < 1e-10);
    fftw_free(grid);
    fftw_mpi_cleanup();
    return MPI_Finalize();
}
