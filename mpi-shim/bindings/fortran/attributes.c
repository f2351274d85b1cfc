// SPDX-License-Identifier: LGPL-3.0-or-later
// Attributes. Their values are addresses, or default INTEGERs in the calls of MPI-1. On a
// little-endian machine, a callback reads either kind through a pointer to an MPI_Aint.
#include "mpi-shim/bindings/allocate.h"
#include "mpi-shim/bindings/fortran/convert.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "an int must overlay an MPI_Aint");

typedef void copy_function(int *handle, int *keyval, void *state, void *value, void *copy,
                           int *copied, int *ierror);
typedef void delete_function(int *handle, int *keyval, void *value, void *state, int *ierror);

struct callbacks {
    copy_function *copy;
    delete_function *delete;
    MPI_Aint state;
    enum hls_mpi_attribute_form form;
};

static int call_copy(int handle, int keyval, struct callbacks *user, void *value, MPI_Aint *result,
                     int *copied) {
    int error = MPI_SUCCESS;
    MPI_Aint copy = 0;
    user->copy(&handle, &keyval, &user->state, &value, &copy, copied, &error);
    *result = user->form == HLS_MPI_ATTRIBUTE_INTEGER ? (int)copy : copy;
    return error;
}

static int call_delete(int handle, int keyval, void *value, struct callbacks *user) {
    int error = MPI_SUCCESS;
    user->delete (&handle, &keyval, &value, &user->state, &error);
    return error;
}

static struct callbacks *keep(struct callbacks callbacks) {
    struct callbacks *user = allocate(1, sizeof *user);
    *user = callbacks;
    return user;
}

// Gives `user` to the keyval, if that was created.
static int hand_over(struct callbacks *user, const int *keyval, int error) {
    if (error)
        free(user);
    else
        hls_mpi_adapt_keyval(*keyval, user->form);
    return error;
}

#define ATTRIBUTE_CALLS(name, Name, Handle)                                                        \
    static int copy_##name(Handle handle, int keyval, void *user, void *value, void *result,       \
                           int *copied) {                                                          \
        return call_copy(PMPI_##Name##_c2f(handle), keyval, user, value, result, copied);          \
    }                                                                                              \
    static int delete_##name(Handle handle, int keyval, void *value, void *user) {                 \
        return call_delete(PMPI_##Name##_c2f(handle), keyval, value, user);                        \
    }                                                                                              \
    HLS_EXPORT void pmpi_##name##_create_keyval_(copy_function *copy, delete_function *delete,     \
                                                 int *keyval, MPI_Aint *state, int *ierror) {      \
        struct callbacks *user =                                                                   \
            keep((struct callbacks){copy, delete, *state, HLS_MPI_ATTRIBUTE_ADDRESS});             \
        int error = PMPI_##Name##_create_keyval(copy_##name, delete_##name, keyval, user);         \
        set_error(ierror, hand_over(user, keyval, error));                                         \
    }                                                                                              \
    HLS_EXPORT void pmpi_##name##_set_attr_(int *handle, int *keyval, MPI_Aint *value,             \
                                            int *ierror) {                                         \
        set_error(ierror, hls_mpi_set_attribute(PMPI_##Name##_f2c(*handle), *keyval,               \
                                                HLS_MPI_ATTRIBUTE_ADDRESS, *value));               \
    }                                                                                              \
    HLS_EXPORT void pmpi_##name##_get_attr_(int *handle, int *keyval, MPI_Aint *value, int *found, \
                                            int *ierror) {                                         \
        set_error(ierror,                                                                          \
                  hls_mpi_get_attribute(PMPI_##Name##_f2c(*handle), *keyval, value, found));       \
    }

ATTRIBUTE_CALLS(comm, Comm, MPI_Comm)
ATTRIBUTE_CALLS(type, Type, MPI_Datatype)
ATTRIBUTE_CALLS(win, Win, MPI_Win)

HLS_EXPORT void pmpi_keyval_create_(copy_function *copy, delete_function *delete, int *keyval,
                                    int *state, int *ierror) {
    struct callbacks *user =
        keep((struct callbacks){copy, delete, *state, HLS_MPI_ATTRIBUTE_INTEGER});
    int error = PMPI_Keyval_create(copy_comm, delete_comm, keyval, user);
    set_error(ierror, hand_over(user, keyval, error));
}

HLS_EXPORT void pmpi_attr_put_(int *comm, int *keyval, int *value, int *ierror) {
    set_error(ierror, hls_mpi_set_attribute(PMPI_Comm_f2c(*comm), *keyval,
                                            HLS_MPI_ATTRIBUTE_INTEGER, *value));
}

HLS_EXPORT void pmpi_attr_get_(int *comm, int *keyval, int *value, int *found, int *ierror) {
    MPI_Aint wide;
    int error = hls_mpi_get_attribute(PMPI_Comm_f2c(*comm), *keyval, &wide, found);
    if (!error && *found)
        *value = (int)wide;
    set_error(ierror, error);
}

// The predefined callbacks, which users may also call from their own.
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define PREDEFINED_CALLBACKS(prefix, Value)                                                      \
    HLS_EXPORT void prefix##_null_copy_fn_(int *handle, int *keyval, void *state, void *value,   \
                                           void *copy, int *copied, int *ierror) {               \
        *copied = 0;                                                                             \
        *ierror = MPI_SUCCESS;                                                                   \
    }                                                                                            \
    HLS_EXPORT void prefix##_dup_fn_(int *handle, int *keyval, void *state, void *value,         \
                                     void *copy, int *copied, int *ierror) {                     \
        *(Value *)copy = *(Value *)value;                                                        \
        *copied = 1;                                                                             \
        *ierror = MPI_SUCCESS;                                                                   \
    }                                                                                            \
    HLS_EXPORT void prefix##_null_delete_fn_(int *handle, int *keyval, void *value, void *state, \
                                             int *ierror) {                                      \
        *ierror = MPI_SUCCESS;                                                                   \
    }

PREDEFINED_CALLBACKS(mpi, int)
PREDEFINED_CALLBACKS(mpi_comm, MPI_Aint)
PREDEFINED_CALLBACKS(mpi_type, MPI_Aint)
PREDEFINED_CALLBACKS(mpi_win, MPI_Aint)
