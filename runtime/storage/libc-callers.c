// SPDX-License-Identifier: LGPL-3.0-or-later
// Streams, thread stacks' tables and the dynamic linker's lists belong to one rank or to the
// process, even when a `single` happens to make them. malloc knows them by who calls it.
#include "runtime/glibc/glibc.h"
#include "runtime/glibc/segments.h"
#include "runtime/registry/shared.h"
#include "runtime/stacks/owners.h"
#include "runtime/storage/heap.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>

static const char *const stream_functions[] = {"_IO_file_doallocate", "fopen", "fdopen", "popen"};

enum {
    STREAM_FUNCTIONS = sizeof stream_functions / sizeof *stream_functions
};

static struct hls_range callers[STREAM_FUNCTIONS + 1];

static struct hls_range range_of_function(const void *function) {
    Dl_info info;
    const ElfW(Sym) *symbol = NULL;
    if (!function || !dladdr1(function, &info, (void **)&symbol, RTLD_DL_SYMENT) || !symbol)
        return (struct hls_range){0};
    return (struct hls_range){(uintptr_t)function, symbol->st_size};
}

static struct hls_range segment_around(const void *code) {
    const struct link_map *object = hls_object_at(code);
    if (!object)
        return (struct hls_range){0};
    const Elf64_Phdr *segments;
    int count = hls_segments_of(object, &segments);
    const Elf64_Phdr *segment = hls_segment_at(segments, count, (uintptr_t)code - object->l_addr);
    return segment ? (struct hls_range){object->l_addr + segment->p_vaddr, segment->p_memsz}
                   : (struct hls_range){0};
}

void hls_find_libc_callers(void) {
    void *libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    for (int i = 0; i < STREAM_FUNCTIONS; i++)
        callers[i] = range_of_function(dlsym(libc, stream_functions[i]));
    callers[STREAM_FUNCTIONS] = segment_around((void *)_r_debug.r_brk);
}

// Its peers and its network write to what MPI allocates, and would find a shared heap protected.
static bool is_in_mpi(const void *caller) {
    static __thread struct hls_range known[4] __attribute__((tls_model("initial-exec")));
    static __thread unsigned known_count __attribute__((tls_model("initial-exec")));
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (hls_range_holds(known[i], caller))
            return false;
    const struct link_map *object = hls_object_at(caller);
    if (object && hls_owner_of(object->l_name) == HLS_OF_MPI)
        return true;
    known[known_count++ % (sizeof known / sizeof *known)] = segment_around(caller);
    return false;
}

bool hls_allocates_for_library(const void *caller) {
    for (size_t i = 0; i < sizeof callers / sizeof *callers; i++)
        if (hls_range_holds(callers[i], caller))
            return true;
    return hls_ranks_are_processes() && is_in_mpi(caller);
}
