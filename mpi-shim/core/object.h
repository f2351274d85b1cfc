// SPDX-License-Identifier: LGPL-3.0-or-later
// What every handle points to first. Handles belong to one rank: never compare them across ranks.
#pragma once

#include "mpi-shim/core/call.h"

#include <stdint.h>

enum object_kind {
    OBJECT_NULL, // MPI_COMM_NULL and its kin, and objects that were destroyed.
    OBJECT_COMM,
    OBJECT_DATATYPE,
    OBJECT_ERRHANDLER,
    OBJECT_FILE,
    OBJECT_GROUP,
    OBJECT_INFO,
    OBJECT_MESSAGE,
    OBJECT_OP,
    OBJECT_REQUEST,
    OBJECT_SESSION,
    OBJECT_WINDOW,
};

struct object {
    uint16_t kind;
    bool predefined; // Never written here, so it may be in read-only memory.
    int references;
    int fortran_handle; // For others than the predefined, 0 until it is first asked for.
};

#define NEW_OBJECT(object_kind) \
    { .kind = (object_kind), .references = 1 }

// `handle` is the object's value in mpif.h.
#define PREDEFINED_OBJECT(object_kind, handle) \
    { .kind = (object_kind), .predefined = true, .fortran_handle = (handle) }

// Defines Open MPI's `struct TAG` for predefined objects, which must keep its size because
// programs reserve that much for their copy relocations.
#define PREDEFINED_STORAGE(tag, type, bytes) \
    struct tag {                             \
        union {                              \
            type value;                      \
            char padding[bytes];             \
        };                                   \
    };                                       \
    _Static_assert(sizeof(struct tag) == (bytes), #type " outgrew Open MPI's object")

static inline enum object_kind object_kind_of(const void *handle) {
    return ((const struct object *)handle)->kind;
}

static inline bool object_is(const void *handle, enum object_kind kind) {
    return handle && object_kind_of(handle) == kind;
}

static inline void object_retain(struct object *object) {
    if (!object->predefined)
        object->references++;
}

void object_withdraw_handle(struct object *object);

// Marks the object as invalid and withdraws its Fortran handle.
static inline void object_retire(struct object *object) {
    object->kind = OBJECT_NULL;
    if (object->fortran_handle)
        object_withdraw_handle(object);
}

// Returns true, having retired the object, when the caller must destroy it.
static inline bool object_release(struct object *object) {
    if (object->predefined || --object->references > 0)
        return false;
    object_retire(object);
    return true;
}

// Frees a retired object, but late enough that the checks can refuse a stale handle to it.
void object_free(struct object *object);

// The names that users give objects. Both succeed.
int set_name(char stored[MPI_MAX_OBJECT_NAME], const char *name);
int give_name(char *name, int *length, const char *stored);

// As MPI 4.0 gives strings: as much as fits in `*size` bytes, which becomes what all would take.
int give_string(char *buffer, int *size, const char *stored);

// Returns -1 for NULL, as Open MPI does.
MPI_Fint object_to_fortran(void *handle);

// `predefined` lists the kind's predefined objects by Fortran handle. Returns NULL, which every
// check refuses, for a number that names no such object.
void *object_from_fortran(enum object_kind kind, MPI_Fint handle, void *const *predefined,
                          int predefined_count);

// Defines MPI_Name_c2f and MPI_Name_f2c. The last arguments are the predefined handles in order.
#define FORTRAN_CONVERSIONS(Name, Handle, kind, ...)                        \
    MPI_Fint PMPI_##Name##_c2f(Handle handle) {                             \
        return object_to_fortran(handle);                                   \
    }                                                                       \
    Handle PMPI_##Name##_f2c(MPI_Fint handle) {                             \
        static void *const predefined[] = {__VA_ARGS__};                    \
        return object_from_fortran(kind, handle, predefined,                \
                                   sizeof predefined / sizeof *predefined); \
    }
