// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/attribute/keyval.h"

#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/comm.h"
#include "runtime/job/memory.h"

#include <stdlib.h>
#include <sys/param.h>

// After MPI_WIN_MODEL, Open MPI 4 predefines four keyvals and 5 one. Programs of both stay clear.
enum {
    FIRST_USER_KEYVAL = MPI_WIN_MODEL + 5
};

static struct keyval **keyvals; // By number, from FIRST_USER_KEYVAL on. Unused ones are NULL.
static int slot_count;
static int first_unused; // No slot before it is.

static struct keyval *lookup(int number) {
    bool in_table = number >= FIRST_USER_KEYVAL && number - FIRST_USER_KEYVAL < slot_count;
    return in_table ? keyvals[number - FIRST_USER_KEYVAL] : NULL;
}

int keyval_find(enum object_kind kind, int number, struct keyval **keyval) {
    *keyval = lookup(number);
    if (number >= 0 && number < FIRST_USER_KEYVAL)
        return mpi_error(MPI_ERR_KEYVAL, "predefined keyval %d cannot be used here", number);
    if (!*keyval)
        return mpi_error(MPI_ERR_KEYVAL, "keyval %d is invalid or freed", number);
    if ((*keyval)->kind != kind)
        return mpi_error(MPI_ERR_KEYVAL, "keyval %d was made for another kind of object", number);
    return MPI_SUCCESS;
}

void keyval_release(struct keyval *keyval) {
    if (--keyval->references > 0)
        return;
    keyvals[keyval->number - FIRST_USER_KEYVAL] = NULL;
    first_unused = MIN(first_unused, keyval->number - FIRST_USER_KEYVAL);
    if (keyval->owns_state)
        free(keyval->state);
    free(keyval);
}

void hls_mpi_adapt_keyval(int number, enum hls_mpi_attribute_form form) {
    ENTER_MPI_AS(NULL);
    struct keyval *keyval = lookup(number);
    keyval->form = form;
    keyval->owns_state = true;
}

static int unused_slot(void) {
    for (; first_unused < slot_count; first_unused++)
        if (!keyvals[first_unused])
            return first_unused;
    keyvals = hls_resize(keyvals, slot_count + 1, sizeof(struct keyval *));
    return slot_count++;
}

static int create(enum object_kind kind, copy_callback *on_copy, delete_callback *on_delete,
                  int *keyval, void *state) {
    int slot = unused_slot();
    *keyval = FIRST_USER_KEYVAL + slot;
    keyvals[slot] = hls_allocate(1, sizeof(struct keyval));
    *keyvals[slot] = (struct keyval){
        .number = *keyval,
        .references = 1,
        .kind = kind,
        .form = HLS_MPI_ATTRIBUTE_POINTER,
        .on_copy = on_copy,
        .on_delete = on_delete,
        .state = state,
    };
    return MPI_SUCCESS;
}

// Libraries free a keyval from its own delete callback, once for each object, so that is allowed.
static int give_up(enum object_kind kind, int *number) {
    struct keyval *keyval;
    int error = keyval_find(kind, *number, &keyval);
    if (error)
        return error;
    *number = MPI_KEYVAL_INVALID;
    if (!keyval->freed) {
        keyval->freed = true;
        keyval_release(keyval);
    }
    return MPI_SUCCESS;
}

#define KEYVAL_CALLS(Name, kind)                                                            \
    DEFINE_CALL(Name##_create_keyval, on_copy, on_delete, keyval, state) {                  \
        return create(kind, (copy_callback *)on_copy, (delete_callback *)on_delete, keyval, \
                      state);                                                               \
    }                                                                                       \
    DEFINE_CALL(Name##_free_keyval, keyval) {                                               \
        return give_up(kind, keyval);                                                       \
    }

KEYVAL_CALLS(Comm, OBJECT_COMM)
KEYVAL_CALLS(Type, OBJECT_DATATYPE)
KEYVAL_CALLS(Win, OBJECT_WINDOW)

// The predefined callbacks, under the names that mpi.h gives them.
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define PREDEFINED_CALLBACKS(PREFIX, Handle)                                                   \
    int PREFIX##_NULL_DELETE_FN(Handle handle, int keyval, void *value, void *state) {         \
        return MPI_SUCCESS;                                                                    \
    }                                                                                          \
    int PREFIX##_NULL_COPY_FN(Handle handle, int keyval, void *state, void *value, void *copy, \
                              int *keep) {                                                     \
        *keep = false;                                                                         \
        return MPI_SUCCESS;                                                                    \
    }                                                                                          \
    int PREFIX##_DUP_FN(Handle handle, int keyval, void *state, void *value, void *copy,       \
                        int *keep) {                                                           \
        *(void **)copy = value;                                                                \
        *keep = true;                                                                          \
        return MPI_SUCCESS;                                                                    \
    }

PREDEFINED_CALLBACKS(OMPI_C_MPI_COMM, MPI_Comm)
PREDEFINED_CALLBACKS(OMPI_C_MPI_TYPE, MPI_Datatype)
PREDEFINED_CALLBACKS(OMPI_C_MPI_WIN, MPI_Win)
PREDEFINED_CALLBACKS(OMPI_C_MPI, MPI_Comm)
