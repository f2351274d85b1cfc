// SPDX-License-Identifier: LGPL-3.0-or-later
// An object's attributes are a list, newest first. Callbacks may set and delete attributes of the
// object that they were called for, so no position in the list is kept across one.
#include "mpi-shim/attribute/attribute.h"

#include "mpi-shim/attribute/keyval.h"
#include "runtime/job/memory.h"

#include <stdlib.h>

struct attributes {
    struct attributes *older;
    struct keyval *keyval;
    enum hls_mpi_attribute_form form;
    MPI_Aint value;
    int integer;  // The value again, for C to point to.
    bool leaving; // Its delete callback is running.
};

static struct attributes *find(struct owner owner, const struct keyval *keyval) {
    struct attributes *attribute = *owner.list;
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

static void add(struct owner owner, struct keyval *keyval, enum hls_mpi_attribute_form form,
                MPI_Aint value) {
    struct attributes *attribute = hls_allocate(1, sizeof *attribute);
    *attribute = (struct attributes){*owner.list, keyval, form, value, .integer = (int)value};
    *owner.list = attribute;
    keyval->references++;
}

static void discard(struct owner owner, struct attributes *attribute) {
    struct attributes **link = owner.list;
    while (*link != attribute)
        link = &(*link)->older;
    *link = attribute->older;
    keyval_release(attribute->keyval);
    free(attribute);
}

static int run_delete_callback(struct owner owner, struct attributes *attribute) {
    const struct keyval *keyval = attribute->keyval;
    if (!keyval->on_delete)
        return MPI_SUCCESS;
    attribute->leaving = true;
    int error = keyval->on_delete(owner.handle, keyval->number, value_for_callback(attribute),
                                  keyval->state);
    attribute->leaving = false;
    return error ? mpi_error(error, "the delete callback of keyval %d failed", keyval->number)
                 : MPI_SUCCESS;
}

// Accepts NULL.
static int delete_one(struct owner owner, struct attributes *attribute) {
    if (!attribute || attribute->leaving)
        return MPI_SUCCESS;
    int error = run_delete_callback(owner, attribute);
    if (!error)
        discard(owner, attribute);
    return error;
}

int attribute_set(struct owner owner, int number, enum hls_mpi_attribute_form form,
                  MPI_Aint value) {
    struct keyval *keyval;
    int error = keyval_find(object_kind_of(owner.handle), number, &keyval);
    if (error)
        return error;
    keyval->references++; // The old value may be all that keeps it.
    error = delete_one(owner, find(owner, keyval));
    if (!error)
        add(owner, keyval, form, value);
    keyval_release(keyval);
    return error;
}

int attribute_delete(struct owner owner, int number) {
    struct keyval *keyval;
    return keyval_find(object_kind_of(owner.handle), number, &keyval)
               ?: delete_one(owner, find(owner, keyval));
}

int attribute_get(struct owner owner, int number, void **value, enum hls_mpi_attribute_form *form,
                  int *found) {
    struct keyval *keyval;
    int error = keyval_find(object_kind_of(owner.handle), number, &keyval);
    struct attributes *attribute = error ? NULL : find(owner, keyval);
    *found = attribute != NULL;
    if (attribute) {
        *value = value_in_c(attribute);
        *form = attribute->form;
    }
    return error;
}

static int copy_one(struct owner original, struct owner duplicate, struct keyval *keyval) {
    struct attributes *attribute = find(original, keyval);
    if (!attribute || !keyval->on_copy)
        return MPI_SUCCESS;
    struct attributes before = *attribute;
    void *value = value_for_callback(attribute);
    void *new_value = NULL;
    int keep = false;
    int error =
        keyval->on_copy(original.handle, keyval->number, keyval->state, value, &new_value, &keep);
    if (error)
        return mpi_error(error, "the copy callback of keyval %d failed", keyval->number);
    // An unchanged value keeps its form, or C's view of a Fortran one would point into the
    // original.
    if (keep && new_value == value)
        add(duplicate, keyval, before.form, before.value);
    else if (keep)
        add(duplicate, keyval, keyval->form, (MPI_Aint)new_value);
    return MPI_SUCCESS;
}

int attributes_copy(struct owner original, struct owner duplicate) {
    struct keyval **keyvals = NULL;
    size_t count = 0;
    for (struct attributes *each = *original.list; each; each = each->older) {
        keyvals = hls_resize(keyvals, count + 1, sizeof(struct keyval *));
        keyvals[count++] = each->keyval;
        each->keyval->references++;
    }
    int error = MPI_SUCCESS;
    while (count-- > 0) {
        error = error ?: copy_one(original, duplicate, keyvals[count]);
        keyval_release(keyvals[count]);
    }
    free(keyvals);
    while (error && attributes_delete_all(duplicate) != MPI_SUCCESS)
        discard(duplicate, *duplicate.list);
    return error;
}

int attributes_delete_all(struct owner owner) {
    int error = MPI_SUCCESS;
    for (struct attributes *newest; !error && (newest = *owner.list);) {
        if (newest->leaving)
            return mpi_error(MPI_ERR_OTHER, "a delete callback tried to free its own object");
        error = delete_one(owner, newest);
    }
    return error;
}
