// SPDX-License-Identifier: LGPL-3.0-or-later
// The dynamic linker's functions, which know only the originals of what the rank has loaded.
#include "runtime/libc/state.h"

#include <dlfcn.h>
#include <stdlib.h>

typedef int object_visitor(struct dl_phdr_info *, size_t, void *);

struct visit {
    object_visitor *visitor;
    void *context;
};

HLS_EXPORT void *OWN(dlopen)(const char *name, int mode) {
    return hls_open_library(name, mode, __builtin_return_address(0));
}

HLS_EXPORT int OWN(dlclose)(void *handle) {
    hls_close_library(handle);
    return 0;
}

HLS_EXPORT void *OWN(dlmopen)(Lmid_t namespace, const char *name, int mode) {
    if (namespace != LM_ID_BASE)
        hls_stop(EXIT_FAILURE, "rank %d called dlmopen, which cannot be kept per rank; use dlopen",
                 hls_rank_of(rank.index));
    return hls_open_library(name, mode, __builtin_return_address(0));
}

HLS_EXPORT void *OWN(dlsym)(void *handle, const char *name) {
    return hls_find_symbol(handle, name, NULL, __builtin_return_address(0));
}

HLS_EXPORT void *OWN(dlvsym)(void *handle, const char *name, const char *version) {
    return hls_find_symbol(handle, name, version, __builtin_return_address(0));
}

HLS_EXPORT int OWN(dladdr1)(const void *address, Dl_info *info, void **extra, int flags) {
    intptr_t distance = hls_distance_from_original(address);
    if (!dladdr1((const char *)address - distance, info, extra, flags))
        return 0;
    info->dli_fbase = (char *)info->dli_fbase + distance;
    if (info->dli_saddr)
        info->dli_saddr = (char *)info->dli_saddr + distance;
    return 1;
}

HLS_EXPORT int OWN(dladdr)(const void *address, Dl_info *info) {
    return OWN(dladdr1)(address, info, NULL, 0);
}

// The preload lists the originals and the clones of all ranks. This keeps what the rank can reach.
static int visit_own(struct dl_phdr_info *object, size_t size, void *context) {
    const struct visit *visit = context;
    struct dl_phdr_info own = *object;
    if (hls_distance_from_original((void *)object->dlpi_addr) ||
        !hls_describe_clone(&own, rank.index))
        return 0;
    own.dlpi_name = object->dlpi_name;
    return visit->visitor(&own, size, visit->context);
}

HLS_EXPORT int OWN(dl_iterate_phdr)(object_visitor *visitor, void *context) {
    return dl_iterate_phdr(visit_own, &(struct visit){visitor, context});
}
