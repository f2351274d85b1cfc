// SPDX-License-Identifier: GPL-3.0-or-later
// A `single` takes any statement, and neither it nor a barrier changes how the code around parses.
// ranks: 1 3
// flags: -Wall -Wextra -Werror
#include "tests/check.h"

#include <mpi.h>

static int runs;
#pragma hls node(runs)

#define COUNTER runs
#define ONCE(statement) _Pragma("hls single(COUNTER)") statement

static void expect_runs(int expected) {
    CHECK(runs == expected);
#pragma hls single(runs)
    runs = 0;
}

// Earlier releases refuse these, which bad-regions.sh checks.
#if __GNUC__ >= 12
static void unbraced(int yes) {
    if (yes)
#pragma hls single(runs)
        runs += 1;
    else
#pragma hls single(runs)
        runs += 10;
    for (int round = 0; round < 2; round++)
#pragma hls single(runs)
        runs += 100;
    int count = 0;
    if (!yes)
#pragma hls barrier(runs)
        count++;
    CHECK(count == !yes);
}

static void without_braces(void) {
    unbraced(1);
    expect_runs(201);
    unbraced(0);
    expect_runs(210);
#pragma hls single(runs)
#pragma hls single(runs)
    runs++;
    expect_runs(1);
}
#else
#define without_braces()
#endif

static void jumps_that_stay_inside(void) {
#pragma hls single(runs)
    for (int index = 0;; index++) {
        switch (index) {
        case 0:
            continue;
        case 1:
            goto counted;
        default:
            break;
        }
        break;
    counted:
        runs++;
    }
}

static void nested(void) {
#pragma hls single(runs)
    {
#pragma hls single(runs)
#ifdef _HLS
        COUNTER++;
#endif
    }
    ONCE(runs++);
    ONCE({});
    int value = ({
        ONCE(runs++);
        7;
    });
    CHECK(value == 7);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    without_braces();
    jumps_that_stay_inside();
    expect_runs(1);
    nested();
    expect_runs(3);
    for (int round = 0; round < 50; round++) {
#pragma hls single(runs) nowait
        __atomic_fetch_add(&runs, 1, __ATOMIC_RELAXED);
    }
#pragma hls barrier(runs)
    expect_runs(50);
    MPI_Finalize();
}
