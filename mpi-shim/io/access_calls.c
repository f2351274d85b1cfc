// SPDX-License-Identifier: LGPL-3.0-or-later
// The calls that read and write: each direction, way to find the position, and form.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/io/access.h"

// clang-format off
#define NAMES_AT_OFFSET file, offset, items
#define NAMES_AT_POINTER file, items
#define ACCESS_AT_OFFSET(kind) (struct access){kind, file, items, offset, false}
#define ACCESS_AT_POINTER(kind) (struct access){kind, file, items, 0, false}

#define BLOCKING(name, where, kind) \
    DEFINE_CALL(File_##name, NAMES_AT_##where, status) { \
        return access_now(ACCESS_AT_##where(kind), status); \
    }

#define IMMEDIATE(name, where, kind) \
    DEFINE_CALL(File_i##name, NAMES_AT_##where, request) { \
        return access_start(ACCESS_AT_##where(kind), request); \
    }

#define SPLIT(name, where, kind) \
    DEFINE_CALL(File_##name##_begin, NAMES_AT_##where) { \
        return access_begin(ACCESS_AT_##where(kind)); \
    } \
    DEFINE_CALL(File_##name##_end, file, buffer, status) { \
        (void)buffer; \
        return access_end(kind, file, status); \
    }

#define ALONE(...) BLOCKING(__VA_ARGS__) IMMEDIATE(__VA_ARGS__)
#define TOGETHER(...) BLOCKING(__VA_ARGS__) IMMEDIATE(__VA_ARGS__) SPLIT(__VA_ARGS__)
#define IN_ORDER(...) BLOCKING(__VA_ARGS__) SPLIT(__VA_ARGS__)

ALONE(read, POINTER, READ | AT_OWN_POINTER)
ALONE(read_at, OFFSET, READ | AT_OFFSET)
ALONE(read_shared, POINTER, READ | AT_SHARED_POINTER)
TOGETHER(read_all, POINTER, READ | AT_OWN_POINTER | COLLECTIVE)
TOGETHER(read_at_all, OFFSET, READ | AT_OFFSET | COLLECTIVE)
IN_ORDER(read_ordered, POINTER, READ | AT_SHARED_POINTER | COLLECTIVE)

ALONE(write, POINTER, WRITE | AT_OWN_POINTER)
ALONE(write_at, OFFSET, WRITE | AT_OFFSET)
ALONE(write_shared, POINTER, WRITE | AT_SHARED_POINTER)
TOGETHER(write_all, POINTER, WRITE | AT_OWN_POINTER | COLLECTIVE)
TOGETHER(write_at_all, OFFSET, WRITE | AT_OFFSET | COLLECTIVE)
IN_ORDER(write_ordered, POINTER, WRITE | AT_SHARED_POINTER | COLLECTIVE)
// clang-format on
