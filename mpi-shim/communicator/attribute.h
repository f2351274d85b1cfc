// SPDX-License-Identifier: LGPL-3.0-or-later
// Values that users cache on communicators, datatypes and windows. Each of those holds a
// `struct attributes *`, which starts as NULL. A `handle` is a valid object of any of the three
// kinds, and the functions that return an error leave raising it to their callers.
#pragma once

#include "mpi-shim/core/foreign.h"
#include "mpi-shim/core/object.h"

#pragma GCC visibility push(hidden)

struct attributes;

int attribute_set(void *handle, int keyval, enum hls_mpi_attribute_form form, MPI_Aint value);
int attribute_delete(void *handle, int keyval);

// Gives the value as C reads it, and the form in which it was set.
int attribute_get(void *handle, int keyval, void **value, enum hls_mpi_attribute_form *form,
                  int *found);

// Runs the copy callbacks for a duplicate. If one fails, `copy` is left with no attributes.
int attributes_copy(void *original, void *copy);

// Runs the delete callbacks, newest first, when the user frees the handle. If one fails, its
// attribute and the older ones stay, and so should the object.
int attributes_delete_all(void *handle);

#pragma GCC visibility pop
