// SPDX-License-Identifier: LGPL-3.0-or-later
// The calls that read and write: each direction, way to find the position, and form.
#include "mpi-shim/io/access.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): `Data` is a type.
#define PARAMETERS_AT_OFFSET(Data) \
    MPI_File file, MPI_Offset offset, Data *buffer, int count, MPI_Datatype type
#define PARAMETERS_AT_POINTER(Data) MPI_File file, Data *buffer, int count, MPI_Datatype type
#define ACCESS_AT_OFFSET(kind) (struct access){kind, file, buffer, count, type, offset, false}
#define ACCESS_AT_POINTER(kind) (struct access){kind, file, buffer, count, type, 0, false}

#define BLOCKING(name, Data, where, kind) \
    int PMPI_File_##name(PARAMETERS_AT_##where(Data), MPI_Status *status) { \
        ENTER_MPI(); \
        return access_now(ACCESS_AT_##where(kind), status); \
    }

#define IMMEDIATE(name, Data, where, kind) \
    int PMPI_File_i##name(PARAMETERS_AT_##where(Data), MPI_Request *request) { \
        ENTER_MPI(); \
        return access_start(ACCESS_AT_##where(kind), request); \
    }

#define SPLIT(name, Data, where, kind) \
    int PMPI_File_##name##_begin(PARAMETERS_AT_##where(Data)) { \
        ENTER_MPI(); \
        return access_begin(ACCESS_AT_##where(kind)); \
    } \
    int PMPI_File_##name##_end(MPI_File file, Data *buffer, MPI_Status *status) { \
        ENTER_MPI(); \
        (void)buffer; \
        return access_end(kind, file, status); \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define ALONE(...) BLOCKING(__VA_ARGS__) IMMEDIATE(__VA_ARGS__)
#define TOGETHER(...) BLOCKING(__VA_ARGS__) IMMEDIATE(__VA_ARGS__) SPLIT(__VA_ARGS__)
#define IN_ORDER(...) BLOCKING(__VA_ARGS__) SPLIT(__VA_ARGS__)

ALONE(read, void, POINTER, READ | AT_OWN_POINTER)
ALONE(read_at, void, OFFSET, READ | AT_OFFSET)
ALONE(read_shared, void, POINTER, READ | AT_SHARED_POINTER)
TOGETHER(read_all, void, POINTER, READ | AT_OWN_POINTER | COLLECTIVE)
TOGETHER(read_at_all, void, OFFSET, READ | AT_OFFSET | COLLECTIVE)
IN_ORDER(read_ordered, void, POINTER, READ | AT_SHARED_POINTER | COLLECTIVE)

ALONE(write, const void, POINTER, WRITE | AT_OWN_POINTER)
ALONE(write_at, const void, OFFSET, WRITE | AT_OFFSET)
ALONE(write_shared, const void, POINTER, WRITE | AT_SHARED_POINTER)
TOGETHER(write_all, const void, POINTER, WRITE | AT_OWN_POINTER | COLLECTIVE)
TOGETHER(write_at_all, const void, OFFSET, WRITE | AT_OFFSET | COLLECTIVE)
IN_ORDER(write_ordered, const void, POINTER, WRITE | AT_SHARED_POINTER | COLLECTIVE)
// clang-format on
