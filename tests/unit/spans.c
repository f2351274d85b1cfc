// SPDX-License-Identifier: GPL-3.0-or-later
// Layouts from the builder stay small, and any part of a span is copied and visited at the
// addresses that a plain list of offsets gives.
#include "mpi-shim/datatype/derived.h"
#include "mpi-shim/datatype/span.h"
#include "tests/check.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    MOST_BYTES = 12 * 12 * 12,
    REACH = 1 << 16, // Of any offset, in either direction.
    COUNT = 3
};

struct shape {
    MPI_Datatype type;
    long offsets[MOST_BYTES];
};

static unsigned long long seed = 1;

static long between(int low, int high) {
    return low + (long)random_below(&seed, high - low + 1);
}

// The new type takes over the reference to `old`.
static MPI_Datatype finish(struct builder *builder, MPI_Datatype old) {
    builder->derived.scaffold = old;
    return builder_finish(builder);
}

static struct shape random_shape(int depth) {
    if (depth == 0)
        return (struct shape){MPI_BYTE, {0}};
    struct shape old = random_shape(depth - 1), shape;
    struct builder builder = {0};
    long *next = shape.offsets;
    for (long parts = between(1, 2); parts > 0; parts--) {
        long at = between(-9, 9), count = between(1, 3), length = between(1, 2);
        long stride = between(0, 1) ? between(-9, 9) : length * old.type->extent;
        builder_add(&builder, at, count, stride, length, old.type);
        for (long i = 0; i < count * length; i++)
            for (size_t byte = 0; byte < old.type->size; byte++)
                *next++ =
                    at + i / length * stride + i % length * old.type->extent + old.offsets[byte];
    }
    shape.type = finish(&builder, old.type);
    return shape;
}

static long offset_of(const struct shape *shape, size_t position) {
    return (long)(position / shape->type->size) * shape->type->extent +
           shape->offsets[position % shape->type->size];
}

struct walk {
    const struct shape *shape;
    const char *base;
    size_t position;
    const char *end; // Of the latest run.
};

static int follow(void *context, char *start, size_t bytes) {
    struct walk *walk = context;
    assert_ptr_not_equal(walk->end, start);
    for (size_t i = 0; i < bytes; i++)
        assert_ptr_equal(walk->base + offset_of(walk->shape, walk->position++), start + i);
    walk->end = start + bytes;
    return 0;
}

static void parts_of_spans(void **state) {
    (void)state;
    static char source[2 * REACH], target[2 * REACH], expected[2 * REACH];
    for (size_t i = 0; i < sizeof source; i++)
        source[i] = (char)random_below(&seed, 256);
    for (int step = 0; step < 3000; step++) {
        struct shape one = random_shape((int)between(0, 3)),
                     other = random_shape((int)between(0, 3));
        struct span from = span_of(source + REACH, COUNT, one.type);
        struct span to = span_of(target + REACH, COUNT, other.type);
        size_t bytes = between(0, (int)(from.bytes < to.bytes ? from.bytes : to.bytes));
        size_t from_start = between(0, (int)(from.bytes - bytes));
        size_t to_start = between(0, (int)(to.bytes - bytes));
        span_copy(&to, to_start, &from, from_start, bytes);
        for (size_t i = 0; i < bytes; i++)
            expected[REACH + offset_of(&other, to_start + i)] =
                source[REACH + offset_of(&one, from_start + i)];
        assert_int_equal(0, memcmp(expected, target, sizeof target));

        struct walk walk = {&one, source + REACH, from_start, NULL};
        span_visit(&from, from_start, bytes, follow, &walk);
        assert_int_equal(from_start + bytes, walk.position);
        assert_ptr_equal(source + REACH + one.offsets[0], span_first_byte(&from));
        type_release(one.type);
        type_release(other.type);
    }
}

static void regular_blocks_become_one_piece(void **state) {
    (void)state;
    for (long spacing = sizeof(int); spacing <= 12; spacing += 8) {
        struct builder builder = {0};
        for (long i = 0; i < 1000; i++)
            builder_add(&builder, i * spacing, 1, 0, 1, MPI_INT);
        MPI_Datatype type = builder_finish(&builder);
        assert_int_equal(1, type_layout(type)->piece_count);
        assert_int_equal(spacing == sizeof(int), type->dense);
        type_release(type);
    }
}

static void loops_stay_loops(void **state) {
    (void)state;
    struct builder row = {0}, plane = {0};
    builder_add(&row, 0, 1 << 20, 16, 1, MPI_DOUBLE);
    MPI_Datatype inner = builder_finish(&row);
    builder_add(&plane, 0, 1 << 20, 1L << 30, 1, inner);
    MPI_Datatype type = finish(&plane, inner);
    assert_int_equal(1L << 43, type->size);
    assert_int_equal(1, type_layout(type)->piece_count);
    type_release(type);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_of_spans),
        cmocka_unit_test(regular_blocks_become_one_piece),
        cmocka_unit_test(loops_stay_loops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
