// SPDX-License-Identifier: LGPL-3.0-or-later
// Reductions, generalised requests and data representations written in C++. The inline members
// of Open MPI's headers fix the names with C linkage.
#include "mpi-shim/core/foreign.h"

#include <memory>

void ompi_mpi_cxx_op_intercept(void *in, void *inout, int *count, MPI_Datatype *type,
                               MPI_User_function *function) {
    auto *untyped = reinterpret_cast<hls_mpi_function *>(function);
    reinterpret_cast<MPI::User_function *>(untyped)(in, inout, *count, *type);
}

using generalized = MPI::Grequest::Intercept_data_t;

int ompi_mpi_cxx_grequest_query_fn_intercept(void *state, MPI_Status *status) {
    auto *user = static_cast<generalized *>(state);
    MPI::Status object(*status);
    int error = user->id_cxx_query_fn ? user->id_cxx_query_fn(user->id_extra, object) : MPI_SUCCESS;
    *status = object;
    return error;
}

int ompi_mpi_cxx_grequest_free_fn_intercept(void *state) {
    std::unique_ptr<generalized> user(static_cast<generalized *>(state));
    return user->id_cxx_free_fn ? user->id_cxx_free_fn(user->id_extra) : MPI_SUCCESS;
}

int ompi_mpi_cxx_grequest_cancel_fn_intercept(void *state, int complete) {
    auto *user = static_cast<generalized *>(state);
    return user->id_cxx_cancel_fn ? user->id_cxx_cancel_fn(user->id_extra, complete) : MPI_SUCCESS;
}

namespace {

int convert(MPI_Datarep_conversion_function *function, void *buffer, MPI_Datatype type, int count,
            void *file_buffer, MPI_Offset position, void *state) {
    return function(buffer, type, count, file_buffer, position, state);
}

int convert(MPI::Datarep_conversion_function *function, void *buffer, MPI::Datatype type, int count,
            void *file_buffer, MPI_Offset position, void *state) {
    function(buffer, type, count, file_buffer, position, state);
    return MPI_SUCCESS;
}

template <typename Read, typename Write> struct representation {
    Read *read;
    Write *write;
    MPI::Datarep_extent_function *extent;
    void *state;

    template <auto direction>
    static int call(void *buffer, MPI_Datatype type, int count, void *file_buffer,
                    MPI_Offset position, void *self) {
        auto *user = static_cast<representation *>(self);
        return convert(user->*direction, buffer, type, count, file_buffer, position, user->state);
    }

    static int call_extent(MPI_Datatype type, MPI_Aint *extent, void *self) {
        auto *user = static_cast<representation *>(self);
        user->extent(type, *extent, user->state);
        return MPI_SUCCESS;
    }
};

template <typename Read, typename Write>
void register_datarep(const char *name, Read *read, Write *write,
                      MPI::Datarep_extent_function *extent, void *state) {
    using Self = representation<Read, Write>;
    std::unique_ptr<Self> user(new Self{read, write, extent, state});
    MPI_Datarep_conversion_function *c_read = Self::template call<&Self::read>;
    MPI_Datarep_conversion_function *c_write = Self::template call<&Self::write>;
    if (MPI_Register_datarep(name, read ? c_read : nullptr, write ? c_write : nullptr,
                             Self::call_extent, user.get()) == MPI_SUCCESS)
        static_cast<void>(user.release()); // MPI cannot withdraw a representation.
}

} // namespace

void MPI::Register_datarep(const char *name, Datarep_conversion_function *read,
                           Datarep_conversion_function *write, Datarep_extent_function *extent,
                           void *state) {
    register_datarep(name, read, write, extent, state);
}

void MPI::Register_datarep(const char *name, MPI_Datarep_conversion_function *read,
                           Datarep_conversion_function *write, Datarep_extent_function *extent,
                           void *state) {
    register_datarep(name, read, write, extent, state);
}

void MPI::Register_datarep(const char *name, Datarep_conversion_function *read,
                           MPI_Datarep_conversion_function *write, Datarep_extent_function *extent,
                           void *state) {
    register_datarep(name, read, write, extent, state);
}

void MPI::Register_datarep(const char *name, MPI_Datarep_conversion_function *read,
                           MPI_Datarep_conversion_function *write, Datarep_extent_function *extent,
                           void *state) {
    register_datarep(name, read, write, extent, state);
}
