// SPDX-License-Identifier: LGPL-3.0-or-later
// A type's life, name and measures.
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

int PMPI_Type_commit(MPI_Datatype *type) {
    ENTER_MPI();
    int error = check_any_type(type ? *type : NULL);
    if (!error && !(*type)->committed)
        (*type)->committed = true;
    return world_result(error);
}

int PMPI_Type_free(MPI_Datatype *handle) {
    ENTER_MPI();
    MPI_Datatype type = handle ? *handle : NULL;
    int error = check_any_type(type);
    if (!error && type_is_permanent(type))
        error = mpi_error(MPI_ERR_TYPE, "a predefined datatype cannot be freed");
    if (error ||
        (type->derived->handles == 1 && (error = attributes_delete_all(type_as_owner(type)))))
        return world_result(error);
    type->derived->handles--;
    type_release(type);
    *handle = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}

int PMPI_Type_set_name(MPI_Datatype type, const char *name) {
    ENTER_MPI();
    int error = check_any_type(type) ?: set_name(annotations_of(type)->name, name);
    if (!error)
        annotations_of(type)->is_named = true;
    return world_result(error);
}

static const char *name_of(MPI_Datatype type) {
    const struct annotations *annotations = annotations_of(type);
    return annotations->is_named || type->derived ? annotations->name
                                                  : basic_facts(type->object.fortran_handle)->name;
}

int PMPI_Type_get_name(MPI_Datatype type, char *name, int *length) {
    ENTER_MPI();
    return world_result(check_any_type(type) ?: give_name(name, length, name_of(type)));
}

// NOLINTBEGIN(bugprone-macro-parentheses): `Result` is a type.
#define MEASURE(Name, Result, value)                                      \
    int PMPI_Type_##Name(MPI_Datatype type, Result *result) {             \
        ENTER_MPI();                                                      \
        return world_result(check_any_type(type) ?: give(result, value)); \
    }

#define BOUNDS(Name, Result, prefix)                                                         \
    int PMPI_Type_##Name(MPI_Datatype type, Result *lower_bound, Result *extent) {           \
        ENTER_MPI();                                                                         \
        int error = check_any_type(type) ?: check_given(lower_bound) ?: check_given(extent); \
        if (error)                                                                           \
            return world_result(error);                                                      \
        *lower_bound = type->prefix##lower_bound;                                            \
        *extent = type->prefix##extent;                                                      \
        return MPI_SUCCESS;                                                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)

MEASURE(size, int, type->size <= INT_MAX ? (int)type->size : MPI_UNDEFINED)
MEASURE(size_x, MPI_Count, (MPI_Count)type->size)
MEASURE(extent, MPI_Aint, type->extent)
MEASURE(lb, MPI_Aint, type->lower_bound)
MEASURE(ub, MPI_Aint, type->lower_bound + type->extent)
BOUNDS(get_extent, MPI_Aint, )
BOUNDS(get_extent_x, MPI_Count, )
BOUNDS(get_true_extent, MPI_Aint, true_)
BOUNDS(get_true_extent_x, MPI_Count, true_)

int PMPI_Get_address(const void *location, MPI_Aint *address) {
    ENTER_MPI();
    return world_result(give(address, (MPI_Aint)location));
}

int PMPI_Address(void *location, MPI_Aint *address) {
    return PMPI_Get_address(location, address);
}
