// SPDX-License-Identifier: GPL-3.0-or-later
// A rank reuses the large blocks of its collectives, and keeps only so much of them.
#include "mpi-shim/collective/spares.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

int __asan_address_is_poisoned(
    const volatile void *address); // NOLINT(bugprone-reserved-identifier)

static void the_smallest_block_that_fits_is_reused(void **state) {
    (void)state;
    void *small = spare_take(SMALLEST_SPARE), *large = spare_take(MOST_SPARE_BYTES / 2);
    spare_keep(small);
    spare_keep(large);
    assert_ptr_equal(small, spare_take(SMALLEST_SPARE));
    assert_ptr_equal(large, spare_take(SMALLEST_SPARE + 1));
    spare_keep(large);
    spare_keep(small);
}

static void the_oldest_are_freed(void **state) {
    (void)state;
    void *blocks[3];
    for (int i = 0; i < 3; i++)
        blocks[i] = spare_take(MOST_SPARE_BYTES / 2);
    for (int i = 0; i < 3; i++)
        spare_keep(blocks[i]);
    for (int i = 0; i < 3; i++)
        assert_int_equal(i == 0, __asan_address_is_poisoned(blocks[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_smallest_block_that_fits_is_reused),
        cmocka_unit_test(the_oldest_are_freed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
