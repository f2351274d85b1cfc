// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/op/kernels.h"

#include "arch-numbers.h"

#define VECTORISED HLS_VECTORISED
#define SCALAR

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): `Type` is a type.
#define KERNEL(name, Type, width, formula) \
    width static void name(void *result, const void *left, const void *right, size_t count) { \
        typedef Type item __attribute__((aligned(1), may_alias)); \
        _Pragma("GCC ivdep") \
        for (size_t i = 0; i < count; i++) { \
            item a = ((const item *)left)[i]; \
            item b = ((const item *)right)[i]; \
            ((item *)result)[i] = formula; \
        } \
    }

#define ORDER(name, Type, width) \
    KERNEL(max_##name, Type, width, a > b ? a : b) \
    KERNEL(min_##name, Type, width, a < b ? a : b)

#define ARITHMETIC(name, Type, width) \
    KERNEL(sum_##name, Type, width, a + b) \
    KERNEL(prod_##name, Type, width, a * b)

// Signed integers differ from unsigned ones only in their order.
#define INTEGERS(bits) \
    ORDER(int##bits, int##bits##_t, VECTORISED) \
    ORDER(uint##bits, uint##bits##_t, VECTORISED) \
    KERNEL(sum_##bits, uint##bits##_t, VECTORISED, a + b) \
    KERNEL(prod_##bits, uint##bits##_t, VECTORISED, 1U * a * b) \
    KERNEL(land_##bits, uint##bits##_t, VECTORISED, (a != 0) & (b != 0)) \
    KERNEL(lor_##bits, uint##bits##_t, VECTORISED, (a != 0) | (b != 0)) \
    KERNEL(lxor_##bits, uint##bits##_t, VECTORISED, (a != 0) ^ (b != 0)) \
    KERNEL(band_##bits, uint##bits##_t, VECTORISED, a & b) \
    KERNEL(bor_##bits, uint##bits##_t, VECTORISED, a | b) \
    KERNEL(bxor_##bits, uint##bits##_t, VECTORISED, a ^ b)

#define BEST(better) \
    a.value better b.value || (a.value == b.value && a.location < b.location) ? a : b

#define LOCATIONS(name, Value, Location) \
    struct __attribute__((may_alias)) name { Value value; Location location; }; \
    KERNEL(maxloc_##name, struct name, SCALAR, BEST(>)) \
    KERNEL(minloc_##name, struct name, SCALAR, BEST(<))
// NOLINTEND(bugprone-macro-parentheses)

INTEGERS(8) INTEGERS(16) INTEGERS(32) INTEGERS(64)
ORDER(float, float, VECTORISED)           ARITHMETIC(float, float, VECTORISED)
ORDER(double, double, VECTORISED)         ARITHMETIC(double, double, VECTORISED)
ORDER(long_double, long double, SCALAR)   ARITHMETIC(long_double, long double, SCALAR)
ORDER(quad, hls_quad, SCALAR)             ARITHMETIC(quad, hls_quad, SCALAR)
ARITHMETIC(float_complex, _Complex float, VECTORISED)
ARITHMETIC(double_complex, _Complex double, VECTORISED)
ARITHMETIC(long_double_complex, _Complex long double, SCALAR)
ARITHMETIC(quad_complex, hls_quad_complex, SCALAR)
LOCATIONS(short_int, short, int)
LOCATIONS(int_int, int, int)
LOCATIONS(long_int, long, int)
LOCATIONS(float_int, float, int)
LOCATIONS(double_int, double, int)
LOCATIONS(long_double_int, long double, int)
LOCATIONS(float_float, float, float)
LOCATIONS(double_double, double, double)

#define ORDER_ROW(name) [OP_MAX] = max_##name, [OP_MIN] = min_##name
#define ARITHMETIC_ROW(name) [OP_SUM] = sum_##name, [OP_PROD] = prod_##name
#define LOCATION_ROW(name) [OP_MAXLOC] = maxloc_##name, [OP_MINLOC] = minloc_##name
#define INTEGER_ROW(name, bits) \
    ORDER_ROW(name##bits), ARITHMETIC_ROW(bits), \
    [OP_LAND] = land_##bits, [OP_LOR] = lor_##bits, [OP_LXOR] = lxor_##bits, \
    [OP_BAND] = band_##bits, [OP_BOR] = bor_##bits, [OP_BXOR] = bxor_##bits
    // clang-format on

    static kernel *const kernels[NUMBER_COUNT][OP_REPLACE] = {
        [NUMBER_INT8] = {INTEGER_ROW(int, 8)},
        [NUMBER_INT16] = {INTEGER_ROW(int, 16)},
        [NUMBER_INT32] = {INTEGER_ROW(int, 32)},
        [NUMBER_INT64] = {INTEGER_ROW(int, 64)},
        [NUMBER_UINT8] = {INTEGER_ROW(uint, 8)},
        [NUMBER_UINT16] = {INTEGER_ROW(uint, 16)},
        [NUMBER_UINT32] = {INTEGER_ROW(uint, 32)},
        [NUMBER_UINT64] = {INTEGER_ROW(uint, 64)},
        [NUMBER_FLOAT] = {ORDER_ROW(float), ARITHMETIC_ROW(float)},
        [NUMBER_DOUBLE] = {ORDER_ROW(double), ARITHMETIC_ROW(double)},
        [NUMBER_LONG_DOUBLE] = {ORDER_ROW(long_double), ARITHMETIC_ROW(long_double)},
        [NUMBER_QUAD] = {ORDER_ROW(quad), ARITHMETIC_ROW(quad)},
        [NUMBER_FLOAT_COMPLEX] = {ARITHMETIC_ROW(float_complex)},
        [NUMBER_DOUBLE_COMPLEX] = {ARITHMETIC_ROW(double_complex)},
        [NUMBER_LONG_DOUBLE_COMPLEX] = {ARITHMETIC_ROW(long_double_complex)},
        [NUMBER_QUAD_COMPLEX] = {ARITHMETIC_ROW(quad_complex)},
        [NUMBER_SHORT_INT] = {LOCATION_ROW(short_int)},
        [NUMBER_INT_INT] = {LOCATION_ROW(int_int)},
        [NUMBER_LONG_INT] = {LOCATION_ROW(long_int)},
        [NUMBER_FLOAT_INT] = {LOCATION_ROW(float_int)},
        [NUMBER_DOUBLE_INT] = {LOCATION_ROW(double_int)},
        [NUMBER_LONG_DOUBLE_INT] = {LOCATION_ROW(long_double_int)},
        [NUMBER_FLOAT_FLOAT] = {LOCATION_ROW(float_float)},
        [NUMBER_DOUBLE_DOUBLE] = {LOCATION_ROW(double_double)},
};

kernel *kernel_for(enum op_code code, enum number number) {
    return code < OP_REPLACE ? kernels[number][code] : NULL;
}
