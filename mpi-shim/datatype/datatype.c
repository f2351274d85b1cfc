// SPDX-License-Identifier: LGPL-3.0-or-later
// A type's life, name and measures.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/datatype/basic.h"
#include "mpi-shim/datatype/derived.h"
#include "runtime/job/memory.h"

#include <limits.h>
#include <stdlib.h>

static struct annotations *annotations_of(MPI_Datatype type) {
    static struct annotations *of_predefined;
    if (type->derived)
        return &type->derived->annotations;
    if (!of_predefined)
        of_predefined = hls_allocate(BASIC_TYPE_COUNT, sizeof *of_predefined);
    return &of_predefined[type->object.fortran_handle];
}

struct owner type_as_owner(MPI_Datatype type) {
    return (struct owner){type, &annotations_of(type)->attributes};
}

void type_release(MPI_Datatype type) {
    if (!object_release(&type->object))
        return;
    struct derived *derived = type->derived;
    for (int i = 0; i < derived->recipe.type_count; i++)
        type_release(derived->recipe.types[i]);
    if (derived->scaffold)
        type_release(derived->scaffold);
    for (size_t i = 0; i < derived->loop_count; i++)
        free(derived->loops[i]);
    free(derived->loops);
    free(derived->recipe.integers);
    free(derived->recipe.addresses);
    free(derived->recipe.types);
    object_free(&type->object);
}

DEFINE_CALL(Type_commit, type) {
    if (!(*type)->committed)
        (*type)->committed = true;
    return MPI_SUCCESS;
}

DEFINE_CALL(Type_free, handle) {
    MPI_Datatype type = *handle;
    if (type_is_permanent(type))
        return mpi_error(MPI_ERR_TYPE, "a predefined datatype cannot be freed");
    int error = type->derived->handles == 1 ? attributes_delete_all(type_as_owner(type)) : 0;
    if (error)
        return error;
    type->derived->handles--;
    type_release(type);
    return give(handle, MPI_DATATYPE_NULL);
}

DEFINE_CALL(Type_set_name, type, name) {
    annotations_of(type)->is_named = true;
    return set_name(annotations_of(type)->name, name);
}

static const char *name_of(MPI_Datatype type) {
    const struct annotations *annotations = annotations_of(type);
    return annotations->is_named || type->derived ? annotations->name
                                                  : basic_facts(type->object.fortran_handle)->name;
}

DEFINE_CALL(Type_get_name, type, name, length) {
    return give_name(name, length, name_of(type));
}

DEFINE_CALL(Type_size, type, size) {
    return give(size, type->size <= INT_MAX ? (int)type->size : MPI_UNDEFINED);
}

DEFINE_CALL(Type_size_x, type, size) {
    return give(size, (MPI_Count)type->size);
}

DEFINE_CALL(Type_extent, type, extent) {
    return give(extent, type->extent);
}

DEFINE_CALL(Type_lb, type, bound) {
    return give(bound, type->lower_bound);
}

DEFINE_CALL(Type_ub, type, bound) {
    return give(bound, type->lower_bound + type->extent);
}

#define BOUNDS_CALL(Name, prefix)                  \
    DEFINE_CALL(Name, type, lower_bound, extent) { \
        *lower_bound = type->prefix##lower_bound;  \
        return give(extent, type->prefix##extent); \
    }

BOUNDS_CALL(Type_get_extent, )
BOUNDS_CALL(Type_get_extent_x, )
BOUNDS_CALL(Type_get_true_extent, true_)
BOUNDS_CALL(Type_get_true_extent_x, true_)

DEFINE_CALL(Get_address, location, address) {
    return give(address, (MPI_Aint)location);
}
