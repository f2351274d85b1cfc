// SPDX-License-Identifier: GPL-3.0-or-later
// Equal lists share a roster, and different ones never do, though their hashes may be equal.
#include "mpi-shim/object/roster.h"
#include "mpi-shim/core/mpi.h"
#include "tests/check.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    LENGTH = 3,
    LISTS = 300000, // About ten pairs of them have the same hash.
    SPAN = 1 << 20,
};

static int lists[LISTS][LENGTH];
static struct roster *rosters[LISTS];

static void recite_list(const void *list, struct listener *listener) {
    for (int i = 0; i < LENGTH; i++)
        recite(listener, ((const int *)list)[i]);
}

static void each_list_has_one_roster(void **state) {
    (void)state;
    unsigned long long seed = 1;
    for (int n = 0; n < LISTS; n++) {
        for (int i = 0; i < LENGTH; i++)
            lists[n][i] = (i + n) % LENGTH * SPAN + (int)random_below(&seed, SPAN);
        rosters[n] = roster_share(recite_list, lists[n]);
    }
    for (int n = 0; n < LISTS; n++) {
        assert_ptr_equal(rosters[n], roster_share(recite_list, lists[n]));
        roster_release(rosters[n]);
        assert_memory_equal(lists[n], rosters[n]->world_ranks, sizeof lists[n]);
        assert_int_equal(MPI_UNDEFINED, rosters[n]->repeated);
        assert_int_equal(MPI_UNDEFINED, roster_rank_of(rosters[n], LENGTH * SPAN));
        for (int i = 0; i < LENGTH; i++)
            assert_int_equal(i, roster_rank_of(rosters[n], lists[n][i]));
    }
    for (int n = 0; n < LISTS; n++)
        roster_release(rosters[n]);
}

static void finds_a_repeated_rank(void **state) {
    (void)state;
    static const int repeating[][LENGTH] = {{7, 2, 7}, {2, 7, 7}};
    for (size_t i = 0; i < sizeof repeating / sizeof *repeating; i++) {
        struct roster *roster = roster_share(recite_list, repeating[i]);
        assert_int_equal(7, roster->repeated);
        roster_release(roster);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_list_has_one_roster),
                                       cmocka_unit_test(finds_a_repeated_rank)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
