// SPDX-License-Identifier: LGPL-3.0-or-later
// The predefined datatypes. They hold no pointer and are never written, so that they cost a rank
// no memory of its own.
#include "mpi-shim/datatype/basic.h"

#include "mpi-shim/datatype/layout.h"

#include <wchar.h>

struct predefined {
    struct ompi_datatype_t type;
    struct layout layout;
    struct piece pieces[2];
    struct basic facts;
};

PREDEFINED_STORAGE(ompi_predefined_datatype_t, struct predefined, 512);

typedef _Complex float quad_complex __attribute__((mode(TC)));

// clang-format off
// Fortran handle, Open MPI's symbol, name, C type, number, family, bytes in external32.
#define SCALARS(X) \
    X(1, byte, BYTE, char, UINT8, BYTE, 1) \
    X(2, packed, PACKED, char, UINT8, NONE, 1) \
    X(5, character, CHARACTER, char, UINT8, NONE, 1) \
    X(6, logical, LOGICAL, int, INT32, LOGICAL, 4) \
    X(7, integer, INTEGER, int, INT32, FORTRAN_INTEGER, 4) \
    X(8, integer1, INTEGER1, int8_t, INT8, FORTRAN_INTEGER, 1) \
    X(9, integer2, INTEGER2, int16_t, INT16, FORTRAN_INTEGER, 2) \
    X(10, integer4, INTEGER4, int32_t, INT32, FORTRAN_INTEGER, 4) \
    X(11, integer8, INTEGER8, int64_t, INT64, FORTRAN_INTEGER, 8) \
    X(12, integer16, INTEGER16, __int128, NONE, NONE, 16) \
    X(13, real, REAL, float, FLOAT, REAL, 4) \
    X(14, real4, REAL4, float, FLOAT, REAL, 4) \
    X(15, real8, REAL8, double, DOUBLE, REAL, 8) \
    X(16, real16, REAL16, __float128, QUAD, REAL, 16) \
    X(17, dblprec, DOUBLE_PRECISION, double, DOUBLE, REAL, 8) \
    X(18, cplex, COMPLEX, _Complex float, FLOAT_COMPLEX, COMPLEX, 8) \
    X(19, complex8, COMPLEX8, _Complex float, FLOAT_COMPLEX, COMPLEX, 8) \
    X(20, complex16, COMPLEX16, _Complex double, DOUBLE_COMPLEX, COMPLEX, 16) \
    X(21, complex32, COMPLEX32, quad_complex, QUAD_COMPLEX, COMPLEX, 32) \
    X(22, dblcplex, DOUBLE_COMPLEX, _Complex double, DOUBLE_COMPLEX, COMPLEX, 16) \
    X(28, real2, REAL2, int16_t, NONE, NONE, 2) \
    X(29, logical1, LOGICAL1, int8_t, INT8, LOGICAL, 1) \
    X(30, logical2, LOGICAL2, int16_t, INT16, LOGICAL, 2) \
    X(31, logical4, LOGICAL4, int32_t, INT32, LOGICAL, 4) \
    X(32, logical8, LOGICAL8, int64_t, INT64, LOGICAL, 8) \
    X(33, wchar, WCHAR, wchar_t, UINT32, NONE, 2) \
    X(34, char, CHAR, char, INT8, INTEGER, 1) \
    X(35, unsigned_char, UNSIGNED_CHAR, char, UINT8, INTEGER, 1) \
    X(36, signed_char, SIGNED_CHAR, char, INT8, INTEGER, 1) \
    X(37, short, SHORT, short, INT16, INTEGER, 2) \
    X(38, unsigned_short, UNSIGNED_SHORT, short, UINT16, INTEGER, 2) \
    X(39, int, INT, int, INT32, INTEGER, 4) \
    X(40, unsigned, UNSIGNED, int, UINT32, INTEGER, 4) \
    X(41, long, LONG, long, INT64, INTEGER, 4) \
    X(42, unsigned_long, UNSIGNED_LONG, long, UINT64, INTEGER, 4) \
    X(43, long_long_int, LONG_LONG_INT, long long, INT64, INTEGER, 8) \
    X(44, unsigned_long_long, UNSIGNED_LONG_LONG, long long, UINT64, INTEGER, 8) \
    X(45, float, FLOAT, float, FLOAT, REAL, 4) \
    X(46, double, DOUBLE, double, DOUBLE, REAL, 8) \
    X(47, long_double, LONG_DOUBLE, long double, LONG_DOUBLE, REAL, 16) \
    X(54, cxx_bool, CXX_BOOL, bool, UINT8, LOGICAL, 1) \
    X(55, cxx_cplex, CXX_FLOAT_COMPLEX, _Complex float, FLOAT_COMPLEX, COMPLEX, 8) \
    X(56, cxx_dblcplex, CXX_DOUBLE_COMPLEX, _Complex double, DOUBLE_COMPLEX, COMPLEX, 16) \
    X(57, cxx_ldblcplex, CXX_LONG_DOUBLE_COMPLEX, _Complex long double, LONG_DOUBLE_COMPLEX, COMPLEX, 32) \
    X(58, int8_t, INT8_T, int8_t, INT8, INTEGER, 1) \
    X(59, uint8_t, UINT8_T, uint8_t, UINT8, INTEGER, 1) \
    X(60, int16_t, INT16_T, int16_t, INT16, INTEGER, 2) \
    X(61, uint16_t, UINT16_T, uint16_t, UINT16, INTEGER, 2) \
    X(62, int32_t, INT32_T, int32_t, INT32, INTEGER, 4) \
    X(63, uint32_t, UINT32_T, uint32_t, UINT32, INTEGER, 4) \
    X(64, int64_t, INT64_T, int64_t, INT64, INTEGER, 8) \
    X(65, uint64_t, UINT64_T, uint64_t, UINT64, INTEGER, 8) \
    X(66, aint, AINT, MPI_Aint, INT64, INTEGER, 8) \
    X(67, offset, OFFSET, MPI_Offset, INT64, INTEGER, 8) \
    X(68, c_bool, C_BOOL, bool, UINT8, LOGICAL, 1) \
    X(69, c_float_complex, C_COMPLEX, _Complex float, FLOAT_COMPLEX, COMPLEX, 8) \
    X(70, c_double_complex, C_DOUBLE_COMPLEX, _Complex double, DOUBLE_COMPLEX, COMPLEX, 16) \
    X(71, c_long_double_complex, C_LONG_DOUBLE_COMPLEX, _Complex long double, LONG_DOUBLE_COMPLEX, COMPLEX, 32) \
    X(72, count, COUNT, MPI_Count, INT64, INTEGER, 8) \
    X(73, complex4, COMPLEX4, _Complex short, NONE, COMPLEX, 4) \
    X(74, short_float, SHORT_FLOAT, int16_t, NONE, NONE, 2) \
    X(75, c_short_float_complex, C_SHORT_FLOAT_COMPLEX, _Complex short, NONE, COMPLEX, 4) \
    X(76, cxx_sfltcplex, CXX_SHORT_FLOAT_COMPLEX, _Complex short, NONE, COMPLEX, 4)

// Fortran handle, symbol, name, number, and each member's C type and handle.
#define PAIRS(X) \
    X(23, 2real, 2REAL, FLOAT_FLOAT, float, 13, float, 13) \
    X(24, 2dblprec, 2DOUBLE_PRECISION, DOUBLE_DOUBLE, double, 17, double, 17) \
    X(25, 2integer, 2INTEGER, INT_INT, int, 7, int, 7) \
    X(26, 2cplex, 2COMPLEX, NONE, _Complex float, 18, _Complex float, 18) \
    X(27, 2dblcplex, 2DOUBLE_COMPLEX, NONE, _Complex double, 22, _Complex double, 22) \
    X(48, float_int, FLOAT_INT, FLOAT_INT, float, 45, int, 39) \
    X(49, double_int, DOUBLE_INT, DOUBLE_INT, double, 46, int, 39) \
    X(50, longdbl_int, LONG_DOUBLE_INT, LONG_DOUBLE_INT, long double, 47, int, 39) \
    X(51, long_int, LONG_INT, LONG_INT, long, 41, int, 39) \
    X(52, 2int, 2INT, INT_INT, int, 39, int, 39) \
    X(53, short_int, SHORT_INT, SHORT_INT, short, 37, int, 39)

// Fortran handle, symbol, name, kind of object, bound that it sets.
#define EMPTIES(X) \
    X(0, datatype_null, DATATYPE_NULL, OBJECT_NULL, 0) \
    X(3, ub, UB, OBJECT_DATATYPE, UPPER_BOUND_SET) \
    X(4, lb, LB, OBJECT_DATATYPE, LOWER_BOUND_SET)

#define SCALAR(handle, label, Type, NUMBER, FAMILY, external) {.value = { \
        .type = {PREDEFINED_OBJECT(OBJECT_DATATYPE, handle), .committed = true, .dense = true, \
                 .alignment = _Alignof(Type), .size = sizeof(Type), .extent = sizeof(Type), \
                 .true_extent = sizeof(Type), .elements = 1, .basic = (handle)}, \
        .layout = {sizeof(Type), sizeof(Type), 1}, \
        .pieces = {{.bytes = sizeof(Type), .repeats = 1}}, \
        .facts = {NUMBER, FAMILY, external, .name = {label}}}}

#define DEFINE_SCALAR(handle, symbol, NAME, Type, NUMBER, FAMILY, external) \
    struct ompi_predefined_datatype_t ompi_mpi_##symbol = \
        SCALAR(handle, "MPI_" #NAME, Type, NUMBER_##NUMBER, FAMILY_##FAMILY, external);

#define DEFINE_PAIR(handle, symbol, NAME, NUMBER, First, first_handle, Second, second_handle) \
    struct pair_##symbol { First first; Second second; }; \
    enum { \
        SIZE_##symbol = sizeof(First) + sizeof(Second), \
        GAP_##symbol = offsetof(struct pair_##symbol, second) - sizeof(First), \
    }; \
    struct ompi_predefined_datatype_t ompi_mpi_##symbol = {.value = { \
        .type = {PREDEFINED_OBJECT(OBJECT_DATATYPE, handle), .committed = true, \
                 .dense = !GAP_##symbol, .alignment = _Alignof(struct pair_##symbol), \
                 .size = SIZE_##symbol, .extent = sizeof(struct pair_##symbol), \
                 .true_extent = SIZE_##symbol + GAP_##symbol, .elements = 2, .basic = (handle)}, \
        .layout = {SIZE_##symbol, sizeof(struct pair_##symbol), GAP_##symbol != 0 ? 2 : 1}, \
        .pieces = {{0, GAP_##symbol != 0 ? sizeof(First) : SIZE_##symbol, .repeats = 1}, \
                   {sizeof(First) + GAP_##symbol, sizeof(Second), 1, .start = sizeof(First)}}, \
        .facts = {NUMBER_##NUMBER, FAMILY_PAIR, 0, {first_handle, second_handle}, "MPI_" #NAME}}};

#define DEFINE_EMPTY(handle, symbol, NAME, kind, bound) \
    struct ompi_predefined_datatype_t ompi_mpi_##symbol = {.value = { \
        .type = {PREDEFINED_OBJECT(kind, handle), .committed = true, .dense = true, \
                 .set_bounds = (bound), .alignment = 1}, \
        .facts.name = "MPI_" #NAME}};

#define ENTRY(handle, symbol, ...) [handle] = &ompi_mpi_##symbol,

// Open MPI's header declares only those that its compilers had.
#pragma GCC visibility push(default)
SCALARS(DEFINE_SCALAR)
PAIRS(DEFINE_PAIR)
EMPTIES(DEFINE_EMPTY)

// Two more symbols of Open MPI's, which no name in its header leads to any longer.
struct ompi_predefined_datatype_t ompi_mpi_c_complex =
    SCALAR(69, "MPI_C_COMPLEX", _Complex float, NUMBER_FLOAT_COMPLEX, FAMILY_COMPLEX, 8);
struct ompi_predefined_datatype_t ompi_mpi_ldblcplex =
    SCALAR(71, "MPI_C_LONG_DOUBLE_COMPLEX", _Complex long double, NUMBER_LONG_DOUBLE_COMPLEX, FAMILY_COMPLEX, 32);
#pragma GCC visibility pop

static void *const by_handle[BASIC_TYPE_COUNT] = {SCALARS(ENTRY) PAIRS(ENTRY) EMPTIES(ENTRY)};
// clang-format on

MPI_Datatype basic_type(int handle) {
    return by_handle[handle];
}

const struct basic *basic_facts(int handle) {
    return &((const struct predefined *)by_handle[handle])->facts;
}

MPI_Fint PMPI_Type_c2f(MPI_Datatype type) {
    return object_to_fortran(type);
}

MPI_Datatype PMPI_Type_f2c(MPI_Fint handle) {
    return object_from_fortran(OBJECT_DATATYPE, handle, by_handle, BASIC_TYPE_COUNT);
}
