// SPDX-License-Identifier: GPL-3.0-or-later
// A shock tube whose gas takes its pressure from a tabulated equation of state. Each rank owns a
// piece of the periodic tube, and all read the same 128 MiB table.
//
//     eos [TABLE_MIB [STEPS]]
#include "app.h"

#include <math.h>

enum {
    LARGEST_TABLE_MIB = 128,
    CELLS = 2048
};
enum quantity {
    MASS,
    MOMENTUM,
    ENERGY,
    QUANTITIES
};
static const double TABLE_RANGE = 8;       // Of both density and specific internal energy.
static const double TIME_PER_WIDTH = 0.25; // No wave is faster than 4.

static double table[(LARGEST_TABLE_MIB << 20) / sizeof(double)];
#pragma hls node(table)
static int order; // The table is square: a row per density, a column per energy.

// Cells 0 and CELLS + 1 mirror the neighbours' edges.
static double cells[CELLS + 2][QUANTITIES], fluxes[CELLS + 2][QUANTITIES];

// A Noble-Abel gas stands in for a model that would be too slow to call in each cell.
static double exact_pressure(double density, double energy) {
    return 0.4 * density * energy / (1 - 0.1 * density);
}

static void fill_table(void) {
    double spacing = TABLE_RANGE / (order - 1);
    for (int row = 0; row < order; row++)
        for (int column = 0; column < order; column++)
            table[row * order + column] = exact_pressure(row * spacing, column * spacing);
}

static double look_up_pressure(double density, double energy) {
    double x = density / TABLE_RANGE * (order - 1), y = energy / TABLE_RANGE * (order - 1);
    require(x >= 0 && x < order - 1 && y >= 0 && y < order - 1, "the gas stays within the table");
    int row = (int)x, column = (int)y;
    const double *low = &table[row * order + column], *high = low + order;
    x -= row;
    y -= column;
    return (1 - x) * ((1 - y) * low[0] + y * low[1]) + x * ((1 - y) * high[0] + y * high[1]);
}

static double internal_energy(const double *cell) {
    double velocity = cell[MOMENTUM] / cell[MASS];
    return cell[ENERGY] / cell[MASS] - velocity * velocity / 2;
}

static void fill_tube(void) {
    for (int i = 1; i <= CELLS; i++) {
        bool dense = rank * CELLS + i <= ranks * CELLS / 2;
        cells[i][MASS] = dense ? 1 : 0.125;
        cells[i][ENERGY] = dense ? 2.5 : 0.25;
    }
}

static void exchange_edges(void) {
    int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
    MPI_Sendrecv(cells[1], QUANTITIES, MPI_DOUBLE, left, 1, cells[CELLS + 1], QUANTITIES,
                 MPI_DOUBLE, right, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(cells[CELLS], QUANTITIES, MPI_DOUBLE, right, 2, cells[0], QUANTITIES, MPI_DOUBLE,
                 left, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// One Lax-Friedrichs step of Euler's equations.
static void advance(void) {
    for (int i = 0; i < CELLS + 2; i++) {
        double velocity = cells[i][MOMENTUM] / cells[i][MASS];
        double pressure = look_up_pressure(cells[i][MASS], internal_energy(cells[i]));
        fluxes[i][MASS] = cells[i][MOMENTUM];
        fluxes[i][MOMENTUM] = cells[i][MOMENTUM] * velocity + pressure;
        fluxes[i][ENERGY] = (cells[i][ENERGY] + pressure) * velocity;
    }
    for (enum quantity q = 0; q < QUANTITIES; q++) {
        double left = cells[0][q];
        for (int i = 1; i <= CELLS; i++) {
            double outflow = TIME_PER_WIDTH * (fluxes[i + 1][q] - fluxes[i - 1][q]);
            double next = (left + cells[i + 1][q] - outflow) / 2;
            left = cells[i][q];
            cells[i][q] = next;
        }
    }
}

static void sum_tube(double totals[QUANTITIES]) {
    double own[QUANTITIES] = {0};
    for (int i = 1; i <= CELLS; i++)
        for (enum quantity q = 0; q < QUANTITIES; q++)
            own[q] += cells[i][q];
    MPI_Allreduce(own, totals, QUANTITIES, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void check(const double before[QUANTITIES]) {
    double after[QUANTITIES];
    sum_tube(after);
    for (enum quantity q = 0; q < QUANTITIES; q++)
        require(fabs(after[q] - before[q]) < 1e-9 * before[MASS],
                "mass, momentum and energy are conserved");
    for (int i = 1; i <= CELLS; i++) {
        double density = cells[i][MASS], energy = internal_energy(cells[i]);
        require(fabs(look_up_pressure(density, energy) - exact_pressure(density, energy)) < 1e-4,
                "the table agrees with the equation of state");
    }
}

int main(int argc, char **argv) {
    start();
    long mebibytes = argument(argc, argv, 1, "TABLE_MIB", 1, LARGEST_TABLE_MIB, LARGEST_TABLE_MIB);
    long steps = argument(argc, argv, 2, "STEPS", 1, 1000000, 100);
    order = (int)sqrt((double)(mebibytes << 20) / sizeof(double));

#pragma hls single(table)
    fill_table();

    double totals[QUANTITIES];
    fill_tube();
    sum_tube(totals);
    for (long step = 0; step < steps; step++) {
        exchange_edges();
        advance();
    }
    check(totals);
    report(cells[1], CELLS * sizeof *cells);
    return MPI_Finalize();
}
