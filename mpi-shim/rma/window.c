// SPDX-License-Identifier: LGPL-3.0-or-later
// What a window holds besides memory: its error handler, name, hints and group.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/errhandler.h"
#include "mpi-shim/object/info.h"
#include "mpi-shim/rma/epoch.h"

#include <string.h>

PREDEFINED_STORAGE(ompi_predefined_win_t, struct object, 512);

struct ompi_predefined_win_t ompi_mpi_win_null = {.value = PREDEFINED_OBJECT(OBJECT_NULL, 0)};

FORTRAN_CONVERSIONS(Win, MPI_Win, OBJECT_WINDOW, MPI_WIN_NULL)

int window_raise(MPI_Win window, int error) {
    if (!object_is(window, OBJECT_WINDOW))
        return world_result(error);
    return errhandler_invoke(window->errhandler, window, error);
}

bool window_predefined_attribute(MPI_Win window, int keyval, void **value) {
    static int model = MPI_WIN_UNIFIED;
    struct exposure *exposure = own_exposure(window);
    switch (keyval) {
    case MPI_WIN_BASE:
        *value = exposure->memory.base;
        return true;
    case MPI_WIN_SIZE:
        *value = &exposure->memory.size;
        return true;
    case MPI_WIN_DISP_UNIT:
        *value = &exposure->unit;
        return true;
    case MPI_WIN_CREATE_FLAVOR:
        *value = &window->flavor;
        return true;
    case MPI_WIN_MODEL:
        *value = &model;
        return true;
    default:
        return false;
    }
}

static int query_shared(MPI_Win window, int rank, MPI_Aint *size, int *unit, void **base) {
    if (window->flavor != MPI_WIN_FLAVOR_SHARED)
        return mpi_error(MPI_ERR_RMA_FLAVOR, "the window is not a shared one");
    if (rank == MPI_PROC_NULL) { // Means the first member that has memory.
        rank = 0;
        while (rank < window->comm->size - 1 && window->exposures[rank].memory.size == 0)
            rank++;
    }
    *size = window->exposures[rank].memory.size;
    *unit = window->exposures[rank].unit;
    *base = window->exposures[rank].memory.base;
    return MPI_SUCCESS;
}

DEFINE_CALL(Win_shared_query, window, rank, size, unit, base) {
    return check_target(window, rank) ?: query_shared(window, rank, size, unit, base);
}

DEFINE_CALL(Win_get_group, window, group) {
    return PMPI_Comm_group(window->comm, group);
}

DEFINE_CALL(Win_set_name, window, name) {
    return set_name(window->name, name);
}

DEFINE_CALL(Win_get_name, window, name, length) {
    return give_name(name, length, window->name);
}

DEFINE_CALL(Win_set_info, window, info) {
    info_update(&window->info, info);
    return MPI_SUCCESS;
}

DEFINE_CALL(Win_get_info, window, info) {
    // The standard's hints, which report their defaults unless the user has set them.
    static const char defaults[][2][24] = {
        {"no_locks", "false"},
        {"accumulate_ordering", "rar,raw,war,waw"},
        {"accumulate_ops", "same_op_no_op"},
        {"same_size", "false"},
        {"same_disp_unit", "false"},
        {"alloc_shared_noncontig", "false"},
    };
    *info = NULL;
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++)
        info_set(info, defaults[i][0], defaults[i][1]);
    info_update(info, window->info);
    return MPI_SUCCESS;
}

ERRHANDLER_CALLS(Win, OBJECT_WINDOW, &handle->errhandler)
