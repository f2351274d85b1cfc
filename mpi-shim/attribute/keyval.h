// SPDX-License-Identifier: LGPL-3.0-or-later
// The keys of attributes, with their callbacks.
#pragma once

#include "mpi-shim/core/foreign.h"
#include "mpi-shim/core/object.h"

// The three kinds of object have callbacks that differ only in the type of the handle.
typedef int copy_callback(void *handle, int keyval, void *state, void *value, void *copy,
                          int *keep);
typedef int delete_callback(void *handle, int keyval, void *value, void *state);

struct keyval {
    int number;
    int references; // One for each attribute, and the user's until `freed`.
    bool freed;
    enum object_kind kind;
    enum hls_mpi_attribute_form form; // In which the callbacks take and give values.
    copy_callback *on_copy;           // Either may be NULL.
    delete_callback *on_delete;
    void *state;
    bool owns_state;
};

// Finds a keyval that the user made for objects of `kind`. One that was freed is found for as
// long as attributes use it.
int keyval_find(enum object_kind kind, int number, struct keyval **keyval);

void keyval_release(struct keyval *keyval);
