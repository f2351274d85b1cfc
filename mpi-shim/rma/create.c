// SPDX-License-Identifier: LGPL-3.0-or-later
// Making and freeing windows.
#include "mpi-shim/collective/team.h"
#include "mpi-shim/communicator/life.h"
#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/errhandler.h"
#include "mpi-shim/object/info.h"
#include "mpi-shim/rma/order.h"
#include "runtime/job/memory.h"
#include "runtime/transport/keyed-memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// Fresh pages, so that each lands on the memory of the rank that first touches it.
static char *map_owned(MPI_Win window, MPI_Aint size) {
    void *base = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED)
        return NULL;
    window->owned = (struct region){base, size};
    return base;
}

// The members' parts lie end to end in one mapping, which the last member makes.
static char *map_shared(MPI_Win window, MPI_Aint size) {
    bool apart = info_is_true(window->info, "alloc_shared_noncontig");
    if (apart)
        size += -size & (getpagesize() - 1);
    MPI_Aint end;
    PMPI_Scan(&size, &end, 1, MPI_AINT, MPI_SUM, window->comm);
    int last = window->comm->size - 1;
    char *base = window->comm->rank == last ? map_owned(window, end) : NULL;
    PMPI_Bcast(&base, sizeof base, MPI_BYTE, last, window->comm);
    // An empty part has an address only where the next one's can be computed from it.
    return base && (size > 0 || !apart) ? base + end - size : NULL;
}

// Fails on every member if it fails on one, and otherwise returns when all have been exposed.
static int expose(MPI_Win window, struct region memory, int unit) {
    int out_of_memory = false;
    if (window->flavor == MPI_WIN_FLAVOR_ALLOCATE || window->flavor == MPI_WIN_FLAVOR_SHARED) {
        memory.base = window->flavor == MPI_WIN_FLAVOR_SHARED ? map_shared(window, memory.size)
                                                              : map_owned(window, memory.size);
        out_of_memory = !memory.base && memory.size > 0;
    }
    struct exposure *exposure = own_exposure(window);
    exposure->memory = memory;
    exposure->unit = unit;
    pthread_mutex_init(&exposure->guard, NULL);
    PMPI_Allreduce(MPI_IN_PLACE, &out_of_memory, 1, MPI_INT, MPI_LOR, window->comm);
    if (out_of_memory)
        return mpi_error(MPI_ERR_NO_MEM, "a member's part of the window does not fit in memory");
    return MPI_SUCCESS;
}

static void destroy(MPI_Win window) {
    if (window_spans_nodes(window))
        service_close(window);
    detach_all(own_exposure(window));
    hls_keyed_memory_leave(window->comm->context + CONTEXT_USER, members_on_node(window->comm));
    if (window->owned.base)
        munmap(window->owned.base, window->owned.size);
    PMPI_Comm_free(&window->comm);
    errhandler_release(window->errhandler);
    info_release(window->info);
    free(window->orders);
    free(window->locks.runs);
    object_retire(&window->object);
    object_free(&window->object);
}

static int check_creation(int flavor, MPI_Aint size, int unit, MPI_Comm comm) {
    int error = check_window_size(size);
    if (!error && flavor == MPI_WIN_FLAVOR_SHARED && members_on_node(comm) < comm->size)
        return mpi_error(MPI_ERR_RMA_SHARED, "ranks on different nodes cannot share memory; split "
                                             "the communicator by MPI_COMM_TYPE_SHARED");
    // As in Open MPI: the users of a shared window seldom need its unit.
    if (!error && unit <= 0 && flavor != MPI_WIN_FLAVOR_SHARED)
        return mpi_error(MPI_ERR_DISP, "displacement unit %d is not positive", unit);
    return error;
}

static int create(int flavor, struct region memory, int unit, MPI_Info info, MPI_Comm comm,
                  MPI_Win *handle) {
    int error = check_creation(flavor, memory.size, unit, comm);
    if (error)
        return error;
    MPI_Comm private_comm = comm_private_duplicate(comm);
    bool spans_nodes = members_on_node(comm) < comm->size;
    int exposure_count = spans_nodes ? hls_job->node_size : comm->size;
    MPI_Win window = hls_allocate(1, sizeof *window);
    *window = (struct ompi_win_t){
        .object = NEW_OBJECT(OBJECT_WINDOW),
        .comm = private_comm,
        .exposures = hls_keyed_memory_join(private_comm->context + CONTEXT_USER,
                                           exposure_count * sizeof(struct exposure)),
        .exposure_count = exposure_count,
        .flavor = flavor,
        .errhandler = MPI_ERRORS_ARE_FATAL,
        .info = info_duplicate(info),
    };
    if (spans_nodes) {
        orders_open(window);
        service_open(window);
    }
    error = expose(window, memory, unit);
    if (error)
        destroy(window);
    *handle = error ? MPI_WIN_NULL : window;
    return error;
}

static int allocate(int flavor, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void **base,
                    MPI_Win *window) {
    int error = create(flavor, (struct region){NULL, size}, unit, info, comm, window);
    if (!error)
        *base = own_exposure(*window)->memory.base;
    return error;
}

DEFINE_CALL(Win_create, base, size, unit, info, comm, window) {
    struct region memory = {base, size};
    return create(MPI_WIN_FLAVOR_CREATE, memory, unit, info, comm, window);
}

DEFINE_CALL(Win_create_dynamic, info, comm, window) {
    struct region memory = {MPI_BOTTOM, 0};
    return create(MPI_WIN_FLAVOR_DYNAMIC, memory, 1, info, comm, window);
}

DEFINE_CALL(Win_allocate, size, unit, info, comm, base, window) {
    return allocate(MPI_WIN_FLAVOR_ALLOCATE, size, unit, info, comm, base, window);
}

DEFINE_CALL(Win_allocate_shared, size, unit, info, comm, base, window) {
    return allocate(MPI_WIN_FLAVOR_SHARED, size, unit, info, comm, base, window);
}

DEFINE_CALL(Win_free, handle) {
    MPI_Win window = *handle;
    int error = drop_passive_epochs(window);
    if (!error)
        drop_active_epochs(window);
    error = error ?: finish_operations(window, MPI_ANY_SOURCE);
    error = error ?: attributes_delete_all(window_as_owner(window)) ?: PMPI_Barrier(window->comm);
    if (error)
        return error;
    destroy(window);
    return give(handle, MPI_WIN_NULL);
}
