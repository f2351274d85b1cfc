// SPDX-License-Identifier: GPL-3.0-or-later
// A two-dimensional Fourier transform: each rank transforms its columns, an all-to-all transposes
// the matrix, and it transforms its columns again. Four transforms give the matrix back.
//
//     transpose [SECONDS]
#include "measure.h"

#include <math.h>

enum {
    BITS = 9,
    SIDE = 1 << BITS
};

// Each of a rank's rows holds `width` real parts and then as many imaginary ones. Where the ranks
// do not divide the side, the last rows and columns are padding.
static int width;
static double *matrix, *arrived;
static double cosines[SIDE / 2], sines[SIDE / 2];

static double *row_of(double *rows, int row) {
    return rows + (size_t)row * 2 * width;
}

static int reversed(int number) {
    int result = 0;
    for (int bit = 0; bit < BITS; bit++)
        result = result << 1 | (number >> bit & 1);
    return result;
}

static void butterfly(double *restrict even, double *restrict odd, int angle) {
    for (int i = 0, j = width; i < width; i++, j++) {
        double real = cosines[angle] * odd[i] + sines[angle] * odd[j];
        double imaginary = cosines[angle] * odd[j] - sines[angle] * odd[i];
        odd[i] = even[i] - real;
        odd[j] = even[j] - imaginary;
        even[i] += real;
        even[j] += imaginary;
    }
}

// The rows come in the order of their reversed bits, and leave in the natural one.
static void transform_columns(void) {
    for (int half = 1; half < SIDE; half *= 2)
        for (int row = 0; row < SIDE; row++)
            if (!(row & half))
                butterfly(row_of(matrix, row), row_of(matrix, row + half),
                          row % half * (SIDE / 2 / half));
}

static void transpose(void) {
    int block = 2 * width * width;
    MPI_Alltoall(matrix, block, MPI_DOUBLE, arrived, block, MPI_DOUBLE, MPI_COMM_WORLD);
    const double scale = 1 / sqrt(SIDE);
    for (int row = 0; row < SIDE; row++) {
        const double *column = row_of(arrived, row / width * width) + row % width;
        double *target = row_of(matrix, reversed(row));
        for (int i = 0; i < width; i++, column += 2 * (size_t)width) {
            target[i] = scale * column[0];
            target[i + width] = scale * column[width];
        }
    }
}

static void transform_four_times(long number) {
    (void)number;
    for (int pass = 0; pass < 8; pass++) {
        transform_columns();
        transpose();
    }
}

static double initial_value(int row, int place) {
    bool is_padding = rank * width + place % width >= SIDE;
    return is_padding ? 0 : random_fraction(((uint64_t)rank * SIDE + row) * 2 * width + place);
}

int main(int argc, char **argv) {
    start();
    width = (SIDE + ranks - 1) / ranks;
    matrix = calloc((size_t)ranks * width * 2 * width, sizeof *matrix);
    arrived = calloc((size_t)ranks * width * 2 * width, sizeof *arrived);
    require(matrix && arrived, "there is memory for the matrix");
    for (int angle = 0; angle < SIDE / 2; angle++)
        sincos(2 * M_PI * angle / SIDE, &sines[angle], &cosines[angle]);
    for (int row = 0; row < SIDE; row++)
        for (int place = 0; place < 2 * width; place++)
            row_of(matrix, row)[place] = initial_value(row, place);

    measure_long(&(struct trial){"long-transpose", "-", ranks, 4, .step = transform_four_times},
                 argument(argc, argv, 1, "SECONDS", 1, 3600, 10));
    for (int row = 0; row < SIDE; row++)
        for (int place = 0; place < 2 * width; place++)
            require(fabs(row_of(matrix, row)[place] - initial_value(row, place)) < 1e-6,
                    "four transforms give the matrix back");
    return MPI_Finalize();
}
