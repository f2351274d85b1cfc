// SPDX-License-Identifier: LGPL-3.0-or-later
// MPI_Dims_create searches for the factors whose largest and smallest are closest. Dealing out
// primes greedily is simpler, but makes 12 x 6 of 72 ranks instead of 9 x 8.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/topology/build.h"

#include <limits.h>
#include <string.h>

enum {
    MAX_FACTORS = 31,    // No int is a product of so many numbers above 1.
    MAX_DIVISORS = 1600, // Those of 2,095,133,040, which has the most of any int.
};

struct search {
    int divisors[MAX_DIVISORS]; // Ascending.
    int divisor_count;
    int factor_count;
    int factors[MAX_FACTORS]; // Descending, like `best`.
    int best[MAX_FACTORS];
    int best_spread;
};

static void list_divisors(struct search *search, int number) {
    for (int divisor = 1; divisor <= number / divisor; divisor++)
        if (number % divisor == 0)
            search->divisors[search->divisor_count++] = divisor;
    for (int i = search->divisor_count - 1; i >= 0; i--)
        if (number / search->divisors[i] != search->divisors[i])
            search->divisors[search->divisor_count++] = number / search->divisors[i];
}

static bool power_reaches(int base, int exponent, int target) {
    long power = 1;
    while (exponent-- > 0 && power < target)
        power *= base;
    return power >= target;
}

// Of equal spreads, the one whose small factors are larger wins.
static void keep_if_better(struct search *search) {
    const int *factors = search->factors;
    int position = search->factor_count - 1;
    int spread = factors[0] - factors[position];
    while (position > 0 && factors[position] == search->best[position])
        position--;
    if (spread == search->best_spread && factors[position] <= search->best[position])
        return;
    search->best_spread = spread;
    memcpy(search->best, factors, sizeof search->best);
}

// Chooses the factors from `depth` on, whose product is `rest`.
static void choose_factors(struct search *search, int depth, int rest) {
    int *factors = search->factors;
    if (depth == search->factor_count) {
        keep_if_better(search);
        return;
    }
    int limit = depth > 0 && factors[depth - 1] < rest ? factors[depth - 1] : rest;
    for (int i = 0; i < search->divisor_count && search->divisors[i] <= limit; i++) {
        factors[depth] = search->divisors[i];
        if (factors[0] - factors[depth] <= search->best_spread && rest % factors[depth] == 0 &&
            power_reaches(factors[depth], search->factor_count - depth, rest))
            choose_factors(search, depth + 1, rest / factors[depth]);
    }
}

static int fill_dimensions(int ranks, int count, int *dims) {
    struct search search = {.best_spread = INT_MAX};
    int rest = ranks;
    for (int i = 0; i < count; i++) {
        if (dims[i] < 0 || (dims[i] > 0 && rest % dims[i] != 0))
            return mpi_error(MPI_ERR_DIMS, "dimension %d, of size %d, does not fit %d ranks", i,
                             dims[i], ranks);
        if (dims[i] > 0)
            rest /= dims[i];
        else if (search.factor_count < MAX_FACTORS)
            search.factor_count++;
    }
    if (search.factor_count == 0)
        return rest == 1 ? MPI_SUCCESS
                         : mpi_error(MPI_ERR_DIMS, "the dimensions do not make %d ranks", ranks);
    list_divisors(&search, rest);
    choose_factors(&search, 0, rest);
    for (int i = 0, used = 0; i < count; i++)
        if (dims[i] == 0)
            dims[i] = used < search.factor_count ? search.best[used++] : 1;
    return MPI_SUCCESS;
}

DEFINE_CALL(Dims_create, ranks, count, dims) {
    if (ranks < 1 || count < 0)
        return mpi_error(MPI_ERR_DIMS, "no grid has %d ranks in %d dimensions", ranks, count);
    return check_array(dims, count) ?: fill_dimensions(ranks, count, dims);
}
