// SPDX-License-Identifier: GPL-3.0-or-later
// Conjugate gradients for an implicit step of the heat equation, on strips of a grid. The strips
// are small, as at the limit of strong scaling: an iteration has a halo exchange and two dot
// products.
//
//     solver [SECONDS]
#include "measure.h"

enum {
    ROWS = 32,
    COLUMNS = 64,
    ITERATIONS = 100
};
static const double DIAGONAL = 4.1;

// With a border, whose first and last rows are the neighbours'.
typedef double grid[ROWS + 2][COLUMNS + 2];
static grid solution, residual, direction, product;

#define FOR_EACH_POINT              \
    for (int i = 1; i <= ROWS; i++) \
        for (int j = 1; j <= COLUMNS; j++)

static void multiply(grid vector) {
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    MPI_Request requests[4];
    MPI_Status statuses[4];
    MPI_Irecv(&vector[0][1], COLUMNS, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&vector[ROWS + 1][1], COLUMNS, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(&vector[1][1], COLUMNS, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(&vector[ROWS][1], COLUMNS, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, statuses);
    FOR_EACH_POINT {
        product[i][j] = DIAGONAL * vector[i][j] - vector[i - 1][j] - vector[i + 1][j] -
                        vector[i][j - 1] - vector[i][j + 1];
    }
}

static double dot(grid left, grid right) {
    double columns[COLUMNS + 1] = {0}, sum = 0;
    FOR_EACH_POINT {
        columns[j] += left[i][j] * right[i][j];
    }
    for (int j = 1; j <= COLUMNS; j++)
        sum += columns[j];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

static double heat(int row, int column) {
    return random_fraction(((uint64_t)rank * ROWS + row) * COLUMNS + column);
}

static void solve(long number) {
    (void)number;
    FOR_EACH_POINT {
        solution[i][j] = 0;
        direction[i][j] = residual[i][j] = heat(i, j);
    }
    double norm = dot(residual, residual);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        multiply(direction);
        double length = norm / dot(direction, product), previous = norm;
        FOR_EACH_POINT {
            solution[i][j] += length * direction[i][j];
            residual[i][j] -= length * product[i][j];
        }
        norm = dot(residual, residual);
        FOR_EACH_POINT {
            direction[i][j] = residual[i][j] + norm / previous * direction[i][j];
        }
    }
}

int main(int argc, char **argv) {
    start();
    measure_long(&(struct trial){"long-solver", "-", ranks, ITERATIONS, .step = solve},
                 argument(argc, argv, 1, "SECONDS", 1, 3600, 10));
    multiply(solution);
    FOR_EACH_POINT {
        require(__builtin_fabs(product[i][j] - heat(i, j)) < 1e-6, "the system is solved");
    }
    return MPI_Finalize();
}
