// SPDX-License-Identifier: LGPL-3.0-or-later
// The three standard representations, and those that the user registers.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/io/file.h"
#include "runtime/job/memory.h"

#include <limits.h>

static int external_extent(MPI_Datatype type, MPI_Aint *extent, void *state) {
    (void)state;
    return PMPI_Pack_external_size("external32", 1, type, extent);
}

static const struct representation external = {.name = "external32", .extent = external_extent};
static const struct representation internal = {.name = "internal", .next = &external};
const struct representation native_representation = {.name = "native", .next = &internal};

static const struct representation *newest = &native_representation;

static const struct representation *look_up(const char *name) {
    const struct representation *representation = newest;
    while (representation && strcmp(representation->name, name) != 0)
        representation = representation->next;
    return representation;
}

int find_representation(const char *name, const struct representation **found) {
    // Open MPI takes the standard names in capitals too.
    for (*found = &native_representation; *found; *found = (*found)->next)
        if (strcasecmp((*found)->name, name) == 0)
            break;
    *found = look_up(name) ?: *found;
    if (!*found)
        return mpi_error(MPI_ERR_UNSUPPORTED_DATAREP,
                         "representation '%s' is not native, internal, external32 or registered",
                         name);
    return MPI_SUCCESS;
}

bool converts(const struct representation *representation, bool writing) {
    return representation == &external || (writing ? representation->write : representation->read);
}

static int convert_by_user(const struct representation *representation, bool writing, void *buffer,
                           int count, MPI_Datatype type, char *stored) {
    // The user's functions count basic elements.
    MPI_Count items;
    PMPI_Get_elements_x(&(MPI_Status){._ucount = count * type->size}, type, &items);
    if (items > INT_MAX)
        return mpi_error(MPI_ERR_CONVERSION, "%lld items are too many to convert; split the access",
                         items);
    MPI_Datarep_conversion_function *function =
        writing ? representation->write : representation->read;
    int code = function(buffer, type, (int)items, stored, 0, representation->state);
    if (code != MPI_SUCCESS)
        return mpi_error(MPI_ERR_CONVERSION, "the conversion function of '%s' returned %d",
                         representation->name, code);
    return MPI_SUCCESS;
}

int convert(const struct representation *representation, bool writing, void *buffer, int count,
            MPI_Datatype type, char *stored, size_t stored_bytes) {
    if (representation != &external)
        return convert_by_user(representation, writing, buffer, count, type, stored);
    MPI_Aint size = (MPI_Aint)stored_bytes;
    MPI_Aint position = 0;
    if (writing)
        return PMPI_Pack_external(external.name, buffer, count, type, stored, size, &position);
    return PMPI_Unpack_external(external.name, stored, size, &position, buffer, count, type);
}

static int check_new_name(const char *name) {
    if (name[0] == '\0' || strlen(name) >= MPI_MAX_DATAREP_STRING)
        return mpi_error(MPI_ERR_ARG, "the name of a representation takes 1 to %d characters",
                         MPI_MAX_DATAREP_STRING - 1);
    if (look_up(name))
        return mpi_error(MPI_ERR_DUP_DATAREP, "representation '%s' exists already", name);
    return MPI_SUCCESS;
}

DEFINE_CALL(Register_datarep, name, read, write, extent, state) {
    int error = check_new_name(name);
    if (error)
        return error;
    struct representation *added = hls_allocate(1, sizeof *added);
    *added = (struct representation){
        .extent = extent, .read = read, .write = write, .state = state, .next = newest};
    memcpy(added->name, name, strlen(name) + 1);
    newest = added;
    return MPI_SUCCESS;
}
