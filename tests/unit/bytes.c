// SPDX-License-Identifier: GPL-3.0-or-later
// Each way of copying moves just the bytes asked for, at any alignment of either side.
#include "arch-copy.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum {
    CACHE = 2 << 20,
    PAGE = 4096,
    UNTOUCHED = -1
};

static _Alignas(PAGE) signed char source[CACHE], target[CACHE];

static void copy_at_all_alignments(size_t bytes) {
    static const size_t offsets[] = {64, 65, 80, 95, 127};
    const size_t count = sizeof offsets / sizeof *offsets;
    for (size_t i = 0; i < count * count; i++) {
        signed char *to = target + offsets[i / count];
        const signed char *from = source + offsets[i % count];
        memset(target, UNTOUCHED, bytes + PAGE);
        copy_bytes((char *)to, (const char *)from, bytes);
        assert_int_equal(memcmp(to, from, bytes), 0);
        assert_int_equal(to[-1], UNTOUCHED);
        assert_int_equal(to[bytes], UNTOUCHED);
    }
}

static void copy_within_a_buffer(size_t bytes) {
    static const ptrdiff_t shifts[] = {16, 400};
    for (size_t i = 0; i < sizeof shifts / sizeof *shifts; i++) {
        memcpy(target, source, sizeof target);
        copy_bytes((char *)target + shifts[i], (const char *)target, bytes);
        assert_int_equal(memcmp(target + shifts[i], source, bytes), 0);
    }
}

static void copies_exactly(void **state) {
    (void)state;
    static const size_t sizes[] = {
        0, 1, 2048, 2049, 10000, CACHE / 2 - 1, CACHE / 2, CACHE / 2 + 63};
    for (size_t i = 0; i < CACHE; i++)
        source[i] = (signed char)(i % 127);
    copy_set_cache_size(CACHE);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        copy_at_all_alignments(sizes[i]);
        if (sizes[i] > LARGEST_VECTOR_COPY)
            copy_within_a_buffer(sizes[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(copies_exactly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
