// SPDX-License-Identifier: LGPL-3.0-or-later
// Info objects. But for check_info, these functions take NULL and MPI_INFO_NULL as empty.
#pragma once

#include "mpi-shim/core/object.h"

// For an argument that gives hints, which may be MPI_INFO_NULL.
int check_info(MPI_Info info);

// The value of `key`, or NULL. It lasts until the key changes.
const char *info_value(MPI_Info info, const char *key);
bool info_is_true(MPI_Info info, const char *key);

// A new object, which may be handed to the user.
MPI_Info info_duplicate(MPI_Info info);

// Both make `*info` if it is NULL.
void info_set(MPI_Info *info, const char *key, const char *value);
void info_update(MPI_Info *info, MPI_Info changes);

void info_release(MPI_Info info);
