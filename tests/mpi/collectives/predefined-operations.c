// SPDX-License-Identifier: GPL-3.0-or-later
// Every predefined operation on every type that it applies to, against C's own arithmetic. The
// counts reach each method of reduction, and the vector loops with their remainders.
// ranks: 1 3 9
// hosts: 2+1
// flags: -O0
#include "tests/mpi/p2p/world.h"

#include <complex.h>
#include <stdbool.h>
#include <stdint.h>

static const int counts[] = {1, 3, 67, 1100};

// Small, so that products are exact. Negative ones tell signed from unsigned.
static int operand(int source, int item) {
    unsigned long long state = source * 10007ULL + item;
    return (int)random_below(&state, 7) - 3;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `Type` is a type.
#define TEST(Type, type, op, make, formula, equal)                             \
    for (const int *count = counts; count < counts + 4; count++) {             \
        Type *in = calloc(2 * (size_t)*count, sizeof *in), *out = in + *count; \
        for (int i = 0, source = rank; i < *count; i++)                        \
            in[i] = make;                                                      \
        MPI_Allreduce(in, out, *count, type, op, MPI_COMM_WORLD);              \
        for (int i = 0; i < *count; i++) {                                     \
            int source = 0;                                                    \
            Type a = make;                                                     \
            while (++source < size) {                                          \
                Type b = make;                                                 \
                a = formula;                                                   \
            }                                                                  \
            check_equal(1, equal, #op " on " #Type, __FILE__, __LINE__);       \
        }                                                                      \
        free(in);                                                              \
    }
#define SCALAR(Type, op, formula) \
    TEST(Type, *type, op, (Type)operand(source, i), formula, a == out[i])
#define ORDERED(Type)                    \
    SCALAR(Type, MPI_MAX, a > b ? a : b) \
    SCALAR(Type, MPI_MIN, a < b ? a : b) \
    SCALAR(Type, MPI_SUM, a + b) SCALAR(Type, MPI_PROD, (Type)(1L * a * b))
#define LOGICAL(Type) \
    SCALAR(Type, MPI_LAND, a &&b) SCALAR(Type, MPI_LOR, a || b) SCALAR(Type, MPI_LXOR, !a != !b)
#define BITWISE(Type) \
    SCALAR(Type, MPI_BAND, a &b) SCALAR(Type, MPI_BOR, a | b) SCALAR(Type, MPI_BXOR, a ^ b)
#define INTEGER(Type) ORDERED(Type) LOGICAL(Type) BITWISE(Type)
#define COMPLEX_OPERAND (operand(source, i) + operand(i, source) % 2 * I)
#define COMPLEX(Type)                                               \
    TEST(Type, *type, MPI_SUM, COMPLEX_OPERAND, a + b, a == out[i]) \
    TEST(Type, *type, MPI_PROD, COMPLEX_OPERAND, a *b, a == out[i])
#define BEST(Type, op, better)                                                        \
    TEST(Type, *type, op, ((Type){operand(source, i), operand(i, source)}),           \
         b.value better a.value || (b.value == a.value && b.place < a.place) ? b : a, \
         a.value == out[i].value && a.place == out[i].place)
#define LOCATION(Type) BEST(Type, MPI_MAXLOC, >) BEST(Type, MPI_MINLOC, <)

// Defines a test over MPI's names for one C type.
#define FAMILY(name, Tests, Type, ...)                    \
    static void name(void) {                              \
        MPI_Datatype types[] = {__VA_ARGS__, NULL};       \
        for (MPI_Datatype *type = types; *type; type++) { \
            Tests(Type)                                   \
        }                                                 \
    }
#define PAIR(Value, Place)   \
    struct Value##_##Place { \
        Value value;         \
        Place place;         \
    };
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
typedef long double extended;
PAIR(short, int) PAIR(int, int) PAIR(long, int) PAIR(float, int) PAIR(double, int)
PAIR(extended, int) PAIR(float, float) PAIR(double, double)

#define FAMILIES(X) \
    X(signed_8, INTEGER, int8_t, MPI_INT8_T, MPI_SIGNED_CHAR, MPI_INTEGER1) \
    X(signed_16, INTEGER, int16_t, MPI_INT16_T, MPI_SHORT, MPI_INTEGER2) \
    X(signed_32, INTEGER, int32_t, MPI_INT32_T, MPI_INT, MPI_INTEGER, MPI_INTEGER4) \
    X(signed_64, INTEGER, int64_t, MPI_INT64_T, MPI_LONG, MPI_LONG_LONG, MPI_INTEGER8, MPI_AINT, \
      MPI_OFFSET, MPI_COUNT) \
    X(unsigned_8, INTEGER, uint8_t, MPI_UINT8_T, MPI_UNSIGNED_CHAR) \
    X(unsigned_16, INTEGER, uint16_t, MPI_UINT16_T, MPI_UNSIGNED_SHORT) \
    X(unsigned_32, INTEGER, uint32_t, MPI_UINT32_T, MPI_UNSIGNED) \
    X(unsigned_64, INTEGER, uint64_t, MPI_UINT64_T, MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG) \
    X(bytes, BITWISE, uint8_t, MPI_BYTE) \
    X(booleans, LOGICAL, bool, MPI_C_BOOL, MPI_CXX_BOOL, MPI_LOGICAL1) \
    X(logicals, LOGICAL, int, MPI_LOGICAL, MPI_LOGICAL4) \
    X(floats, ORDERED, float, MPI_FLOAT, MPI_REAL, MPI_REAL4) \
    X(doubles, ORDERED, double, MPI_DOUBLE, MPI_DOUBLE_PRECISION, MPI_REAL8) \
    X(long_doubles, ORDERED, extended, MPI_LONG_DOUBLE) \
    X(quads, ORDERED, __float128, MPI_REAL16) \
    X(float_complexes, COMPLEX, complex float, MPI_C_FLOAT_COMPLEX, MPI_CXX_FLOAT_COMPLEX, \
      MPI_COMPLEX, MPI_COMPLEX8) \
    X(double_complexes, COMPLEX, complex double, MPI_C_DOUBLE_COMPLEX, MPI_CXX_DOUBLE_COMPLEX, \
      MPI_DOUBLE_COMPLEX, MPI_COMPLEX16) \
    X(long_complexes, COMPLEX, complex long double, MPI_C_LONG_DOUBLE_COMPLEX, \
      MPI_CXX_LONG_DOUBLE_COMPLEX) \
    X(short_pairs, LOCATION, struct short_int, MPI_SHORT_INT) \
    X(int_pairs, LOCATION, struct int_int, MPI_2INT, MPI_2INTEGER) \
    X(long_pairs, LOCATION, struct long_int, MPI_LONG_INT) \
    X(float_pairs, LOCATION, struct float_int, MPI_FLOAT_INT) \
    X(double_pairs, LOCATION, struct double_int, MPI_DOUBLE_INT) \
    X(long_double_pairs, LOCATION, struct extended_int, MPI_LONG_DOUBLE_INT) \
    X(real_pairs, LOCATION, struct float_float, MPI_2REAL) \
    X(double_precision_pairs, LOCATION, struct double_double, MPI_2DOUBLE_PRECISION)
FAMILIES(FAMILY)
#define RUN(name, ...) name();
    // clang-format on

    int main(void) {
    start_world(MPI_THREAD_SINGLE);
    FAMILIES(RUN)
    return MPI_Finalize();
}
