// SPDX-License-Identifier: GPL-3.0-or-later
// Kernels on which simulators of a last cache can be compared. Their data is a few times that size.
//
//     misses stream|gather|matrix CACHE_KIB ROUNDS
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double *make_array(size_t length) {
    double *array = malloc(length * sizeof *array);
    if (!array)
        abort();
    for (size_t i = 0; i < length; i++)
        array[i] = (double)(i % 7);
    return array;
}

static double stream(size_t length, long rounds) {
    double *a = make_array(length);
    double *b = make_array(length);
    double *c = make_array(length);
    for (long round = 0; round < 8 * rounds; round++)
        for (size_t i = 0; i < length; i++)
            a[i] += b[i] + 3 * c[i];
    double result = a[length / 2];
    free(a), free(b), free(c);
    return result;
}

// Half of the look-ups hit, so a simulated cache of the wrong size shows.
static double gather(size_t length, long rounds) {
    double *table = make_array(2 * length), sum = 0;
    uint64_t random = 1;
    for (size_t i = 0; i < 8 * rounds * length; i++) {
        random = random * 6364136223846793005 + 1442695040888963407;
        sum += table[(random >> 32) * 2 * length >> 32];
    }
    free(table);
    return sum;
}

// Some rows of C += A B, with B read by columns.
static double matrix(size_t length, long rounds) {
    size_t order = (size_t)sqrt(2.0 * (double)length), rows = 4 * rounds;
    double *a = make_array(rows * order);
    double *b = make_array(order * order);
    double *c = make_array(rows * order);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < order; j++)
            for (size_t k = 0; k < order; k++)
                c[i * order + j] += a[i * order + k] * b[k * order + j];
    double result = c[order / 2];
    free(a), free(b), free(c);
    return result;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        double (*run)(size_t length, long rounds);
    } kernels[] = {{"stream", stream}, {"gather", gather}, {"matrix", matrix}};
    for (size_t i = 0; argc == 4 && i < sizeof kernels / sizeof *kernels; i++) {
        long kibibytes = strtol(argv[2], NULL, 10), rounds = strtol(argv[3], NULL, 10);
        if (strcmp(argv[1], kernels[i].name) == 0 && kibibytes > 0 && rounds > 0) {
            printf("%.0f\n", kernels[i].run((kibibytes << 10) / sizeof(double), rounds));
            return EXIT_SUCCESS;
        }
    }
    fprintf(stderr, "Usage: %s stream|gather|matrix CACHE_KIB ROUNDS\n", argv[0]);
    return 2;
}
