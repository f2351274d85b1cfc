// SPDX-License-Identifier: GPL-3.0-or-later
// When all threads of all ranks come to a function's static at once, one constructs it.
// ranks: 4
// flags: -fopenmp
#include "tests/check.h"

#include <unistd.h>

static int constructions;
#pragma hls node(constructions)

static int slowly() {
    usleep(50000);
    return __atomic_add_fetch(&constructions, 1, __ATOMIC_RELAXED);
}

static int value() {
    static const int computed = slowly();
#pragma hls node(computed)
    return computed;
}

int main() {
#pragma hls barrier(constructions)
#pragma omp parallel num_threads(3)
    CHECK_EQUAL(1, value());
#pragma hls barrier(constructions)
    CHECK_EQUAL(1, constructions);
}
