// SPDX-License-Identifier: LGPL-3.0-or-later
// Values that users cache on communicators, datatypes and windows. The functions leave raising
// their errors to their callers.
#pragma once

#include "mpi-shim/core/foreign.h"
#include "mpi-shim/object/comm.h"

// A valid object of any of the three kinds, and its list, which starts as NULL.
struct owner {
    void *handle;
    struct attributes **list;
};

static inline struct owner comm_as_owner(MPI_Comm comm) {
    return (struct owner){comm, &comm->attributes};
}

int attribute_set(struct owner owner, int keyval, enum hls_mpi_attribute_form form, MPI_Aint value);
int attribute_delete(struct owner owner, int keyval);

// Gives the value as C reads it, and the form in which it was set.
int attribute_get(struct owner owner, int keyval, void **value, enum hls_mpi_attribute_form *form,
                  int *found);

// Runs the copy callbacks. If one fails, `duplicate` is left with no attributes.
int attributes_copy(struct owner original, struct owner duplicate);

// Runs the delete callbacks, newest first, when the user frees the handle. If one fails, its
// attribute and the older ones stay, and so should the object.
int attributes_delete_all(struct owner owner);
