// SPDX-License-Identifier: LGPL-3.0-or-later
// The memory of dynamic windows. It is listed only so that a stray access is an error.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/rma/target.h"
#include "runtime/job/memory.h"

#include <search.h>
#include <stdlib.h>

// Regions that overlap are equal.
static int compare_regions(const void *left, const void *right) {
    const struct region *one = left;
    const struct region *other = right;
    if (one->base < other->base)
        return other->base - one->base < one->size ? 0 : -1;
    return one->base - other->base < other->size ? 0 : 1;
}

// An attached region that overlaps this one, or NULL. The caller holds the guard.
static struct region *find_overlap(const struct exposure *exposure, struct region region) {
    struct region **node = tfind(&region, &exposure->attached, compare_regions);
    return node ? *node : NULL;
}

static struct region *region_at(const struct exposure *exposure, const char *address) {
    return find_overlap(exposure, (struct region){(char *)address, 1});
}

// A datatype may span several regions, so only its two ends are looked up.
bool attached_memory_holds(struct exposure *exposure, const char *first, const char *last) {
    pthread_mutex_lock(&exposure->guard);
    const struct region *region = region_at(exposure, first);
    bool held = region && (last - region->base < region->size || region_at(exposure, last));
    pthread_mutex_unlock(&exposure->guard);
    return held;
}

static int attach(struct exposure *exposure, struct region region) {
    if (region.size == 0) {
        exposure->empty_attachments++;
        return MPI_SUCCESS;
    }
    if (find_overlap(exposure, region))
        return mpi_error(MPI_ERR_RMA_ATTACH, "the memory overlaps some that is attached already");
    HLS_OWN_BLOCKS;
    struct region *kept = hls_allocate(1, sizeof *kept);
    *kept = region;
    if (tsearch(kept, &exposure->attached, compare_regions))
        return MPI_SUCCESS;
    free(kept);
    return mpi_error(MPI_ERR_RMA_ATTACH, "there is no memory to list one more region");
}

static int detach(struct exposure *exposure, struct region region) {
    struct region *kept = region_at(exposure, region.base);
    if (kept && kept->base == region.base) {
        tdelete(kept, &exposure->attached, compare_regions);
        free(kept);
        return MPI_SUCCESS;
    }
    if (exposure->empty_attachments == 0)
        return mpi_error(MPI_ERR_RMA_RANGE, "no memory is attached at %p", (void *)region.base);
    exposure->empty_attachments--;
    return MPI_SUCCESS;
}

void detach_all(struct exposure *exposure) {
    tdestroy(exposure->attached, free);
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

DEFINE_CALL(Win_attach, window, base, size) {
    return check_window_size(size) ?: edit(window, attach, (struct region){base, size});
}

DEFINE_CALL(Win_detach, window, base) {
    return edit(window, detach, (struct region){(char *)base, 0});
}
