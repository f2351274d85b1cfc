// SPDX-License-Identifier: LGPL-3.0-or-later
// Keyvals, each of whose two callbacks may have the signature of C or that of C++.
#include "mpi-shim/bindings/allocate.h"
#include "mpi-shim/bindings/cxx/wrap.h"

namespace {

template <typename Class, typename Handle> struct callbacks {
    int (*c_copy)(Handle, int, void *, void *, void *, int *);
    int (*c_delete)(Handle, int, void *, void *);
    typename Class::Copy_attr_function *cxx_copy;
    typename Class::Delete_attr_function *cxx_delete;
    void *state;

    static int call_copy(Handle handle, int keyval, void *self, void *value, void *copy,
                         int *copied) {
        auto *user = static_cast<callbacks *>(self);
        if (user->c_copy)
            return user->c_copy(handle, keyval, user->state, value, copy, copied);
        bool flag = false;
        int error = with_object(handle, [&](Class &&object) {
            return user->cxx_copy ? user->cxx_copy(object, keyval, user->state, value, copy, flag)
                                  : MPI_SUCCESS;
        });
        *copied = flag;
        return error;
    }

    static int call_delete(Handle handle, int keyval, void *value, void *self) {
        auto *user = static_cast<callbacks *>(self);
        if (user->c_delete)
            return user->c_delete(handle, keyval, value, user->state);
        return with_object(handle, [&](Class &&object) {
            return user->cxx_delete ? user->cxx_delete(object, keyval, value, user->state)
                                    : MPI_SUCCESS;
        });
    }

    template <typename Create> int create_keyval(Create create, int &keyval) const {
        auto *user = static_cast<callbacks *>(allocate(1, sizeof *this));
        *user = *this;
        int error = create(call_copy, call_delete, &keyval, user);
        if (error)
            free(user);
        else
            hls_mpi_adapt_keyval(keyval, HLS_MPI_ATTRIBUTE_POINTER);
        return error;
    }
};

} // namespace

int MPI::Comm::do_create_keyval(MPI_Comm_copy_attr_function *c_copy,
                                MPI_Comm_delete_attr_function *c_delete,
                                Copy_attr_function *cxx_copy, Delete_attr_function *cxx_delete,
                                void *state, int &keyval) {
    callbacks<Comm, MPI_Comm> user{c_copy, c_delete, cxx_copy, cxx_delete, state};
    return user.create_keyval(MPI_Comm_create_keyval, keyval);
}

int MPI::Datatype::do_create_keyval(MPI_Type_copy_attr_function *c_copy,
                                    MPI_Type_delete_attr_function *c_delete,
                                    Copy_attr_function *cxx_copy, Delete_attr_function *cxx_delete,
                                    void *state, int &keyval) {
    callbacks<Datatype, MPI_Datatype> user{c_copy, c_delete, cxx_copy, cxx_delete, state};
    return user.create_keyval(MPI_Type_create_keyval, keyval);
}

int MPI::Win::do_create_keyval(MPI_Win_copy_attr_function *c_copy,
                               MPI_Win_delete_attr_function *c_delete, Copy_attr_function *cxx_copy,
                               Delete_attr_function *cxx_delete, void *state, int &keyval) {
    callbacks<Win, MPI_Win> user{c_copy, c_delete, cxx_copy, cxx_delete, state};
    return user.create_keyval(MPI_Win_create_keyval, keyval);
}
