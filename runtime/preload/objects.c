// SPDX-License-Identifier: LGPL-3.0-or-later
// Shows the ranks' clones to the shared libraries that ask the dynamic linker about code: the
// unwinder behind exceptions and backtraces, and the sanitizers.
#include "runtime/glibc/glibc.h"
#include "runtime/job/job.h"
#include "runtime/loader/loader.h"
#include "runtime/preload/preload.h"

#include <dlfcn.h>

typedef int object_visitor(struct dl_phdr_info *, size_t, void *);

struct visit {
    object_visitor *visitor;
    void *context;
};

static int (*next_find_object)(void *address, struct dl_find_object *found);
static typeof(dl_iterate_phdr) *next_iterate;

// A crash handler cannot call dlsym, so this comes before there are threads.
void find_next_walkers(void) {
    next_find_object = dlsym(RTLD_NEXT, "_dl_find_object");
    next_iterate = dlsym(RTLD_NEXT, "dl_iterate_phdr");
}

// It is here whatever glibc HLS was built with, since the one that runs may be newer.
HLS_EXPORT int _dl_find_object(void *address, struct dl_find_object *found) {
    intptr_t distance = hls_distance_from_original(address);
    if (!next_find_object || next_find_object((char *)address - distance, found) != 0)
        return -1;
    found->dlfo_map_start = (char *)found->dlfo_map_start + distance;
    found->dlfo_map_end = (char *)found->dlfo_map_end + distance;
    if (found->dlfo_eh_frame)
        found->dlfo_eh_frame = (char *)found->dlfo_eh_frame + distance;
    return 0;
}

static int visit_with_clones(struct dl_phdr_info *original, size_t size, void *context) {
    const struct visit *visit = context;
    int result = visit->visitor(original, size, visit->context);
    for (int index = 0; !result && index < hls_job->node_size; index++) {
        struct dl_phdr_info clone = *original;
        if (hls_describe_clone(&clone, index) && clone.dlpi_addr != original->dlpi_addr)
            result = visit->visitor(&clone, size, visit->context);
    }
    return result;
}

HLS_EXPORT int dl_iterate_phdr(object_visitor *visitor, void *context) {
    if (!next_iterate)
        find_next_walkers();
    return next_iterate(visit_with_clones, &(struct visit){visitor, context});
}
