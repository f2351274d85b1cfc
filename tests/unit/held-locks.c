// SPDX-License-Identifier: GPL-3.0-or-later
// The table of held locks agrees with a plain array, and its size follows the locks that are held.
#include "mpi-shim/rma/held_locks.h"
#include "tests/check.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    MEMBERS = 128000
};

static uint8_t expected[MEMBERS];

static void strike_out(void *locks, int member) {
    assert_int_not_equal(HELD_NONE, expected[member]);
    assert_int_equal(expected[member], lock_held_on(locks, member));
    expected[member] = HELD_NONE;
}

static void agrees_with_an_array(void **state) {
    (void)state;
    struct held_locks locks = {0};
    unsigned long long seed = 1;
    for (unsigned reach = 1; reach <= MEMBERS; reach *= 5) {
        for (int step = 0; step < 20000; step++) {
            unsigned member = random_below(&seed, reach);
            assert_int_equal(expected[member], lock_held_on(&locks, member));
            expected[member] = random_below(&seed, HELD_SOON + 1);
            note_lock(&locks, member, expected[member]);
        }
        drop_locks(&locks, strike_out, &locks);
        for (unsigned member = 0; member < MEMBERS; member++)
            assert_int_equal(HELD_NONE, expected[member] | lock_held_on(&locks, member));
    }
}

static void forgets_released_locks(void **state) {
    (void)state;
    struct held_locks locks = {0};
    for (unsigned member = 0; member < MEMBERS; member++) {
        note_lock(&locks, member, HELD_EXCLUSIVE);
        note_lock(&locks, member, HELD_NONE);
        assert_in_range(locks.capacity, 1, 16);
    }
    drop_locks(&locks, strike_out, &locks);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_an_array),
                                       cmocka_unit_test(forgets_released_locks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
