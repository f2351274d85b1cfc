// SPDX-License-Identifier: LGPL-3.0-or-later
// Data representations: how large a type is in a file, and how its values get there and back.
#pragma once

#include "mpi-shim/datatype/datatype.h"

struct representation {
    char name[MPI_MAX_DATAREP_STRING];
    MPI_Datarep_extent_function *extent; // NULL when types are stored as they are in memory.
    MPI_Datarep_conversion_function *read;
    MPI_Datarep_conversion_function *write;
    void *state;
    const struct representation *next;
};

extern const struct representation native_representation;

int find_representation(const char *name, const struct representation **found);

// False if data moves in this direction as it is in memory.
bool converts(const struct representation *representation, bool writing);

// Converts `count` elements between `buffer` and `stored`, where they take `stored_bytes`.
int convert(const struct representation *representation, bool writing, void *buffer, int count,
            MPI_Datatype type, char *stored, size_t stored_bytes);

// Gives a type that covers the bytes which `type` does in a file, for type_release.
int stored_type(const struct representation *representation, MPI_Datatype type,
                MPI_Datatype *stored);
int stored_size(const struct representation *representation, MPI_Datatype type, size_t *size);

// Whether the type is built from others, in which case users free the handles that they get.
bool is_derived(MPI_Datatype type);
