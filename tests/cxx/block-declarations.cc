// SPDX-License-Identifier: GPL-3.0-or-later
// An `extern` declaration in a block names the shared variable, wherever the block is.
// ranks: 2
// flags: -fchecking -DOMPI_SKIP_MPICXX
#include "tests/check.h"

#include <mpi.h>

// NOLINTBEGIN(readability-redundant-declaration)
static int before_the_definition() {
    extern int total;
    return total + total;
}

int total;
#pragma hls node(total)

template <typename T> static T in_template() {
    extern int total;
    return total;
}

static int past_a_namesake(int total) {
    if (total > 0) {
        extern int total;
        static const int *const address = &total;
        return *address + total;
    }
    return 0;
}
// NOLINTEND(readability-redundant-declaration)

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
#pragma hls single(total)
    total += 7;
    CHECK_EQUAL(14, before_the_definition());
    CHECK_EQUAL(7, in_template<long>());
    CHECK_EQUAL(14, past_a_namesake(1));
    return MPI_Finalize();
}
