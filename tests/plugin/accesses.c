// SPDX-License-Identifier: GPL-3.0-or-later
// Every form in which GCC can name a variable reaches the shared instance.
// ranks: 1 3
#include "tests/check.h"

#include <complex.h>
#include <mpi.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

enum {
    COUNT = 1000
};

struct record {
    int bits : 5;
    double values[COUNT];
};

static int never_assigned = 5;
static const int constant[] = {1, 2, 3};
struct record record;
static _Alignas(4096) char aligned[3];
static volatile int changing;
static double complex number;
static atomic_int arrivals;
static struct {
    int count;
    int items[];
} flexible = {3, {7, 8, 9}};

static int used_before_its_pragma(void) {
    return never_assigned;
}

#pragma hls node(never_assigned, constant, record, aligned, changing, number, flexible)
#pragma hls node(arrivals) concurrent

static void check_shared(const volatile void *address) {
    uintptr_t first = (uintptr_t)address;
    MPI_Bcast(&first, sizeof first, MPI_BYTE, 0, MPI_COMM_WORLD);
    CHECK(first == (uintptr_t)address);
}

static int *function_static(void) {
    static int value = 11;
#pragma hls node(value)
    return &value;
}

__attribute__((noipa)) static const double *through_phi(int which) {
    return which == 0 ? &record.values[1] : which == 1 ? &record.values[7] : NULL;
}

// GCC would like to turn these two into tables of addresses.
__attribute__((noipa)) static const void *through_switch(int which) {
    switch (which) {
    case 0:
        return &never_assigned;
    case 1:
        return &constant[1];
    case 2:
        return &record;
    case 3:
        return aligned;
    case 4:
        return &number;
    default:
        return &flexible;
    }
}

__attribute__((noipa)) static const int *through_local_table(int which) {
#define SIX &never_assigned, constant, constant + 1, constant + 2, constant + 1, flexible.items
    const int *const table[] = {SIX, SIX, SIX, SIX, SIX, SIX, SIX, SIX};
    return table[which];
}

// A leaf, whose array is in the red zone.
__attribute__((noipa)) static int with_red_zone(int wanted) {
    volatile int local[24];
    for (int index = 0; index < 24; index++)
        local[index] = index;
    if (wanted < 0)
        return 0;
    int sum = never_assigned;
    for (int index = 0; index < 24; index++)
        sum += local[index];
    return sum;
}

static int through_asm(void) {
    int value;
    __asm__("mov {%1,%0|%0,%1}" : "=r"(value) : "m"(flexible.items[1]));
    return value;
}

static int after_longjmp(void) {
    jmp_buf place;
    if (setjmp(place))
        return never_assigned + changing;
    longjmp(place, changing);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int ranks;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int which = 0; which < 6; which++) {
        check_shared(through_switch(which));
        check_shared(through_local_table(which));
    }
    check_shared(function_static());
    CHECK(*function_static() == 11 && used_before_its_pragma() == 5 && constant[2] == 3);
    CHECK((uintptr_t)through_switch(3) % 4096 == 0);
    CHECK(flexible.items[2] == 9 && through_asm() == 8 && with_red_zone(1) == 281);

    arrivals++;
#pragma hls single(record, changing, number)
    {
        record.bits = -3;
        for (int index = 0; index < COUNT; index++)
            record.values[index] = index;
        memcpy(aligned, "ab", sizeof aligned);
        changing = 2;
        number = 1 + 2 * I;
    }
    struct record copy = record;
    CHECK(copy.bits == -3 && copy.values[COUNT - 1] == COUNT - 1 && strcmp(aligned, "ab") == 0);
    CHECK(*through_phi(0) == 1 && *through_phi(1) == 7 && !through_phi(2));
    CHECK(cimag(number) == 2 && after_longjmp() == 7 && arrivals == ranks);
    MPI_Finalize();
}
