// SPDX-License-Identifier: GPL-3.0-or-later
// Gravity in a periodic box of side 1. The pull of a particle's endless images is a smooth
// correction to that of the nearest one, and too slow to sum for each pair, so N-body codes
// tabulate it. Each rank computes a slice of the 33 MiB table and broadcasts it; where ranks share
// the table, those broadcasts have nothing to copy.
//
//     ewald [TABLE_MIB [PARTICLES]]
#include "app.h"

#include <math.h>

enum {
    LARGEST_TABLE_MIB = 33,
    LARGEST_ORDER = 103,
    AXES = 3,
    POTENTIAL = AXES, // An entry holds the potential's gradient, then the potential.
    FIELDS,
    WAVES = 4
};
static const double ALPHA = 3; // Splits the sum so that 8 images and 4 waves an axis give 1e-4.
static const double WIGNER_CONSTANT = -2.837297;

// By symmetry, one octant is enough: each axis runs from 0 to 1/2.
static double table[LARGEST_ORDER * LARGEST_ORDER * LARGEST_ORDER][FIELDS];
#pragma hls node(table) concurrent
static int order;

static double amplitudes[WAVES][WAVES][WAVES];

static void prepare_waves(void) {
    for (int wave = 1; wave < WAVES * WAVES * WAVES; wave++) {
        int i = wave / WAVES / WAVES, j = wave / WAVES % WAVES, k = wave % WAVES;
        double square = i * i + j * j + k * k;
        int mirrors = (i ? 2 : 1) * (j ? 2 : 1) * (k ? 2 : 1);
        amplitudes[i][j][k] = mirrors * exp(-pow(M_PI / ALPHA, 2) * square) / (M_PI * square);
    }
}

// The short-range part, less the nearest image's plain 1/r.
static void add_images(const double point[AXES], double sum[FIELDS]) {
    for (int image = 0; image < 1 << AXES; image++) {
        double offset[AXES], square = 0;
        for (int axis = 0; axis < AXES; axis++) {
            offset[axis] = point[axis] - (image >> axis & 1);
            square += offset[axis] * offset[axis];
        }
        double gaussian = M_2_SQRTPI * ALPHA * exp(-ALPHA * ALPHA * square);
        if (square == 0) {
            sum[POTENTIAL] -= gaussian;
            continue;
        }
        double potential = (erfc(ALPHA * sqrt(square)) - (image == 0)) / sqrt(square);
        sum[POTENTIAL] += potential;
        for (int axis = 0; axis < AXES; axis++)
            sum[axis] -= (potential + gaussian) * offset[axis] / square;
    }
}

// The long-range part, as a Fourier series.
static void add_waves(const double point[AXES], double sum[FIELDS]) {
    double value[AXES][WAVES], slope[AXES][WAVES];
    for (int axis = 0; axis < AXES; axis++) {
        for (int n = 0; n < WAVES; n++) {
            value[axis][n] = cos(2 * M_PI * n * point[axis]);
            slope[axis][n] = -2 * M_PI * n * sin(2 * M_PI * n * point[axis]);
        }
    }
    for (int wave = 1; wave < WAVES * WAVES * WAVES; wave++) {
        int i = wave / WAVES / WAVES, j = wave / WAVES % WAVES, k = wave % WAVES;
        sum[0] += amplitudes[i][j][k] * slope[0][i] * value[1][j] * value[2][k];
        sum[1] += amplitudes[i][j][k] * value[0][i] * slope[1][j] * value[2][k];
        sum[2] += amplitudes[i][j][k] * value[0][i] * value[1][j] * slope[2][k];
        sum[POTENTIAL] += amplitudes[i][j][k] * value[0][i] * value[1][j] * value[2][k];
    }
}

static void compute(const double point[AXES], double correction[FIELDS]) {
    double sum[FIELDS] = {[POTENTIAL] = -M_PI / (ALPHA * ALPHA)};
    add_images(point, sum);
    add_waves(point, sum);
    memcpy(correction, sum, sizeof sum);
}

static void interpolate(const double point[AXES], double correction[FIELDS]) {
    memset(correction, 0, FIELDS * sizeof *correction);
    for (int corner = 0; corner < 1 << AXES; corner++) {
        int index = 0;
        double weight = 1;
        for (int axis = 0; axis < AXES; axis++) {
            double place = 2 * point[axis] * (order - 1);
            int node = (int)fmin(place, order - 2) + (corner >> axis & 1);
            index = index * order + node;
            weight *= 1 - fabs(place - node);
        }
        for (int field = 0; field < FIELDS; field++)
            correction[field] += weight * table[index][field];
    }
}

static void fill_table(void) {
    int entries = order * order * order;
    double spacing = 0.5 / (order - 1);
    for (int index = first_of(rank, entries); index < first_of(rank + 1, entries); index++) {
        int i = index / order / order, j = index / order % order, k = index % order;
        compute((double[]){i * spacing, j * spacing, k * spacing}, table[index]);
    }
    for (int owner = 0; owner < ranks; owner++) {
        int first = first_of(owner, entries), count = first_of(owner + 1, entries) - first;
        MPI_Bcast(table[first], count * FIELDS, MPI_DOUBLE, owner, MPI_COMM_WORLD);
    }
}

// Adds the gradient and the potential that `source` and all its images cause at `particle`.
static void add_pull(int particle, int source, void (*correct)(const double *, double *),
                     double sum[FIELDS]) {
    double offset[AXES], folded[AXES], correction[FIELDS], square = 0;
    for (int axis = 0; axis < AXES; axis++) {
        offset[axis] =
            random_fraction(AXES * particle + axis) - random_fraction(AXES * source + axis);
        offset[axis] -= round(offset[axis]);
        folded[axis] = fabs(offset[axis]);
        square += offset[axis] * offset[axis];
    }
    correct(folded, correction);
    sum[POTENTIAL] += 1 / sqrt(square) + correction[POTENTIAL];
    for (int axis = 0; axis < AXES; axis++)
        sum[axis] += copysign(1, offset[axis]) * correction[axis] - offset[axis] / pow(square, 1.5);
}

static void check(int particle, int source) {
    double tabulated[FIELDS] = {0}, direct[FIELDS] = {0};
    add_pull(particle, source, interpolate, tabulated);
    add_pull(particle, source, compute, direct);
    for (int field = 0; field < FIELDS; field++)
        require(fabs(tabulated[field] - direct[field]) < 3.0 / (order * order),
                "the table agrees with the Ewald sum");
}

int main(int argc, char **argv) {
    start();
    long mebibytes = argument(argc, argv, 1, "TABLE_MIB", 1, LARGEST_TABLE_MIB, LARGEST_TABLE_MIB);
    int particles = (int)argument(argc, argv, 2, "PARTICLES", 2, 1000000, 512);
    order = (int)lround(cbrt((double)(mebibytes << 20) / sizeof *table));
    prepare_waves();
    fill_table();
    require(fabs(table[0][POTENTIAL] - WIGNER_CONSTANT) < 1e-3,
            "a particle's own images give Wigner's constant");

    int first = first_of(rank, particles), count = first_of(rank + 1, particles) - first;
    double(*pulls)[FIELDS] = calloc(count + 1, sizeof *pulls);
    require(pulls != NULL, "there is memory for the particles");
    for (int i = 0; i < count; i++) {
        for (int source = 0; source < particles; source++)
            if (source != first + i)
                add_pull(first + i, source, interpolate, pulls[i]);
        check(first + i, (first + i + 1) % particles);
    }
    report(pulls, count * sizeof *pulls);
    free(pulls);
    return MPI_Finalize();
}
