// SPDX-License-Identifier: LGPL-3.0-or-later
// What a window holds besides memory: its error handler, name, hints and group.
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

int PMPI_Win_shared_query(MPI_Win window, int rank, MPI_Aint *size, int *unit, void *base) {
    ENTER_MPI();
    int error = check_window(window) ?: check_target(window, rank);
    error = error ?: check_given(size) ?: check_given(unit) ?: check_given(base);
    return window_result(window, error ?: query_shared(window, rank, size, unit, base));
}

int PMPI_Win_get_group(MPI_Win window, MPI_Group *group) {
    ENTER_MPI();
    int error = check_window(window) ?: check_given(group) ?: PMPI_Comm_group(window->comm, group);
    return window_result(window, error);
}

int PMPI_Win_set_name(MPI_Win window, const char *name) {
    ENTER_MPI();
    return window_result(window, check_window(window) ?: set_name(window->name, name));
}

int PMPI_Win_get_name(MPI_Win window, char *name, int *length) {
    ENTER_MPI();
    return window_result(window, check_window(window) ?: give_name(name, length, window->name));
}

int PMPI_Win_set_info(MPI_Win window, MPI_Info info) {
    ENTER_MPI();
    int error = check_window(window) ?: check_info(info);
    if (!error)
        info_update(&window->info, info);
    return window_result(window, error);
}

int PMPI_Win_get_info(MPI_Win window, MPI_Info *info) {
    ENTER_MPI();
    // The standard's hints, which report their defaults unless the user has set them.
    static const char defaults[][2][24] = {
        {"no_locks", "false"},
        {"accumulate_ordering", "rar,raw,war,waw"},
        {"accumulate_ops", "same_op_no_op"},
        {"same_size", "false"},
        {"same_disp_unit", "false"},
        {"alloc_shared_noncontig", "false"},
    };
    int error = check_window(window) ?: check_given(info);
    if (error)
        return window_raise(window, error);
    *info = NULL;
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++)
        info_set(info, defaults[i][0], defaults[i][1]);
    info_update(info, window->info);
    return MPI_SUCCESS;
}

ERRHANDLER_CALLS(Win, OBJECT_WINDOW, check_window, &handle->errhandler, window_raise)
