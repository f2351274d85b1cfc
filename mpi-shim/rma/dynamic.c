// SPDX-License-Identifier: LGPL-3.0-or-later
// The memory of dynamic windows. It is listed only so that a stray access is an error.
#include "mpi-shim/rma/target.h"
#include "runtime/job/memory.h"

// How many regions begin at or before `address`. The caller holds the guard.
static size_t regions_up_to(const struct exposure *exposure, const char *address) {
    size_t low = 0;
    size_t high = exposure->attached_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (exposure->attached[middle].base <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool region_holds(const struct exposure *exposure, const char *address) {
    size_t before = regions_up_to(exposure, address);
    return before > 0 &&
           address - exposure->attached[before - 1].base < exposure->attached[before - 1].size;
}

// A datatype may span several regions, so only its two ends are looked up.
bool attached_memory_holds(struct exposure *exposure, const char *first, const char *last) {
    pthread_mutex_lock(&exposure->guard);
    bool held = region_holds(exposure, first) && region_holds(exposure, last);
    pthread_mutex_unlock(&exposure->guard);
    return held;
}

static int attach(struct exposure *exposure, struct region region) {
    size_t position = regions_up_to(exposure, region.base);
    size_t after = exposure->attached_count - position;
    if (region.size > 0 &&
        (region_holds(exposure, region.base) ||
         (after && exposure->attached[position].base - region.base < region.size)))
        return mpi_error(MPI_ERR_RMA_ATTACH, "the memory overlaps some that is attached already");
    exposure->attached = hls_resize(exposure->attached, ++exposure->attached_count, sizeof region);
    memmove(&exposure->attached[position + 1], &exposure->attached[position],
            after * sizeof region);
    exposure->attached[position] = region;
    return MPI_SUCCESS;
}

static int detach(struct exposure *exposure, struct region region) {
    size_t next = regions_up_to(exposure, region.base);
    if (next == 0 || exposure->attached[next - 1].base != region.base)
        return mpi_error(MPI_ERR_RMA_RANGE, "no memory is attached at %p", (void *)region.base);
    memmove(&exposure->attached[next - 1], &exposure->attached[next],
            (exposure->attached_count-- - next) * sizeof region);
    return MPI_SUCCESS;
}

static int edit(MPI_Win window, int (*change)(struct exposure *, struct region),
                struct region region) {
    if (window->flavor != MPI_WIN_FLAVOR_DYNAMIC)
        return mpi_error(MPI_ERR_RMA_FLAVOR, "the window is not dynamic");
    struct exposure *exposure = own_exposure(window);
    pthread_mutex_lock(&exposure->guard);
    int error = change(exposure, region);
    pthread_mutex_unlock(&exposure->guard);
    return error;
}

int PMPI_Win_attach(MPI_Win window, void *base, MPI_Aint size) {
    ENTER_MPI();
    int error = check_window(window) ?: check_window_size(size);
    return window_result(window, error ?: edit(window, attach, (struct region){base, size}));
}

int PMPI_Win_detach(MPI_Win window, const void *base) {
    ENTER_MPI();
    int error = check_window(window) ?: edit(window, detach, (struct region){(char *)base, 0});
    return window_result(window, error);
}
