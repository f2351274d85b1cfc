// SPDX-License-Identifier: LGPL-3.0-or-later
// An object's attributes are a list, newest first. Callbacks may set and delete attributes of the
// object that they were called for, so no place in the list is kept across one.
#include "mpi-shim/communicator/attribute.h"

#include "mpi-shim/communicator/comm.h"
#include "mpi-shim/communicator/keyval.h"
#include "mpi-shim/datatype/datatype.h"
#include "mpi-shim/environment/error_code.h"
#include "mpi-shim/rma/window.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <limits.h>
#include <stdlib.h>

struct attributes {
    struct attributes *older;
    struct keyval *keyval;
    enum hls_mpi_attribute_form form;
    MPI_Aint value;
    int integer;  // The value again, for C to point to.
    bool leaving; // Its delete callback is running.
};

static enum object_kind kind_of(const void *handle) {
    return ((const struct object *)handle)->kind;
}

static struct attributes **list_of(void *handle) {
    switch (kind_of(handle)) {
    case OBJECT_COMM:
        return &((MPI_Comm)handle)->attributes;
    case OBJECT_WINDOW:
        return window_attributes(handle);
    default:
        return type_attributes(handle);
    }
}

static struct attributes *find(void *handle, const struct keyval *keyval) {
    struct attributes *attribute = *list_of(handle);
    while (attribute && attribute->keyval != keyval)
        attribute = attribute->older;
    return attribute;
}

static void *value_in_c(struct attributes *attribute) {
    switch (attribute->form) {
    case HLS_MPI_ATTRIBUTE_ADDRESS:
        return &attribute->value;
    case HLS_MPI_ATTRIBUTE_INTEGER:
        return &attribute->integer;
    default:
        return (void *)attribute->value;
    }
}

static void *value_for_callback(struct attributes *attribute) {
    return attribute->keyval->form == HLS_MPI_ATTRIBUTE_POINTER ? value_in_c(attribute)
                                                                : (void *)attribute->value;
}

static void add(void *handle, struct keyval *keyval, enum hls_mpi_attribute_form form,
                MPI_Aint value) {
    struct attributes **list = list_of(handle);
    struct attributes *attribute = hls_allocate(1, sizeof *attribute);
    *attribute = (struct attributes){*list, keyval, form, value, .integer = (int)value};
    *list = attribute;
    keyval->references++;
}

static void discard(void *handle, struct attributes *attribute) {
    struct attributes **link = list_of(handle);
    while (*link != attribute)
        link = &(*link)->older;
    *link = attribute->older;
    keyval_release(attribute->keyval);
    free(attribute);
}

static int run_delete_callback(void *handle, struct attributes *attribute) {
    const struct keyval *keyval = attribute->keyval;
    if (!keyval->on_delete)
        return MPI_SUCCESS;
    attribute->leaving = true;
    int error =
        keyval->on_delete(handle, keyval->number, value_for_callback(attribute), keyval->state);
    attribute->leaving = false;
    return error ? mpi_error(error, "the delete callback of keyval %d failed", keyval->number)
                 : MPI_SUCCESS;
}

// Accepts NULL.
static int delete_one(void *handle, struct attributes *attribute) {
    if (!attribute || attribute->leaving)
        return MPI_SUCCESS;
    int error = run_delete_callback(handle, attribute);
    if (!error)
        discard(handle, attribute);
    return error;
}

int attribute_set(void *handle, int number, enum hls_mpi_attribute_form form, MPI_Aint value) {
    struct keyval *keyval;
    int error = keyval_find(kind_of(handle), number, &keyval);
    if (error)
        return error;
    keyval->references++; // The old value may be all that keeps it.
    error = delete_one(handle, find(handle, keyval));
    if (!error)
        add(handle, keyval, form, value);
    keyval_release(keyval);
    return error;
}

int attribute_delete(void *handle, int number) {
    struct keyval *keyval;
    return keyval_find(kind_of(handle), number, &keyval)
               ?: delete_one(handle, find(handle, keyval));
}

// Every communicator has MPI_COMM_WORLD's, since libraries ask their own for MPI_TAG_UB.
static const int *predefined_of_comm(int number) {
    static int values[] = {
        [MPI_TAG_UB] = INT_MAX,        [MPI_HOST] = MPI_PROC_NULL, [MPI_IO] = MPI_ANY_SOURCE,
        [MPI_WTIME_IS_GLOBAL] = false, [MPI_APPNUM] = 0,
    };
    if (number == MPI_LASTUSEDCODE)
        return &last_used_code;
    if (number == MPI_UNIVERSE_SIZE)
        return &hls_job->size;
    return (size_t)number < sizeof values / sizeof *values ? &values[number] : NULL;
}

static bool get_predefined(void *handle, int number, void **value,
                           enum hls_mpi_attribute_form *form) {
    *form = number == MPI_WIN_BASE   ? HLS_MPI_ATTRIBUTE_POINTER
            : number == MPI_WIN_SIZE ? HLS_MPI_ATTRIBUTE_ADDRESS
                                     : HLS_MPI_ATTRIBUTE_INTEGER;
    if (kind_of(handle) == OBJECT_WINDOW)
        return window_predefined_attribute(handle, number, value);
    const int *integer = kind_of(handle) == OBJECT_COMM ? predefined_of_comm(number) : NULL;
    if (integer)
        *value = (void *)integer;
    return integer != NULL;
}

int attribute_get(void *handle, int number, void **value, enum hls_mpi_attribute_form *form,
                  int *found) {
    *found = get_predefined(handle, number, value, form);
    if (*found)
        return MPI_SUCCESS;
    struct keyval *keyval;
    int error = keyval_find(kind_of(handle), number, &keyval);
    struct attributes *attribute = error ? NULL : find(handle, keyval);
    if (attribute) {
        *found = true;
        *value = value_in_c(attribute);
        *form = attribute->form;
    }
    return error;
}

static int copy_one(void *original, void *copy, struct keyval *keyval) {
    struct attributes *attribute = find(original, keyval);
    if (!attribute || !keyval->on_copy)
        return MPI_SUCCESS;
    struct attributes before = *attribute;
    void *value = value_for_callback(attribute);
    void *new_value = NULL;
    int keep = false;
    int error = keyval->on_copy(original, keyval->number, keyval->state, value, &new_value, &keep);
    if (error)
        return mpi_error(error, "the copy callback of keyval %d failed", keyval->number);
    // An unchanged value keeps its form, or C's copy of a Fortran one would point into the
    // original.
    if (keep && new_value == value)
        add(copy, keyval, before.form, before.value);
    else if (keep)
        add(copy, keyval, keyval->form, (MPI_Aint)new_value);
    return MPI_SUCCESS;
}

int attributes_copy(void *original, void *copy) {
    struct keyval **keyvals = NULL;
    size_t count = 0;
    for (struct attributes *each = *list_of(original); each; each = each->older) {
        keyvals = hls_resize(keyvals, count + 1, sizeof(struct keyval *));
        keyvals[count++] = each->keyval;
        each->keyval->references++;
    }
    int error = MPI_SUCCESS;
    while (count-- > 0) {
        error = error ?: copy_one(original, copy, keyvals[count]);
        keyval_release(keyvals[count]);
    }
    free(keyvals);
    while (error && attributes_delete_all(copy) != MPI_SUCCESS)
        discard(copy, *list_of(copy));
    return error;
}

int attributes_delete_all(void *handle) {
    int error = MPI_SUCCESS;
    for (struct attributes *newest; !error && (newest = *list_of(handle));) {
        if (newest->leaving)
            return mpi_error(MPI_ERR_OTHER, "a delete callback tried to free its own object");
        error = delete_one(handle, newest);
    }
    return error;
}
