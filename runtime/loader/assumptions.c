// SPDX-License-Identifier: LGPL-3.0-or-later
// The loader relies on habits of glibc's dynamic linker that no standard promises. If one changed,
// ranks would share state or run constructors twice, so the job stops instead.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/loader/dynamic.h"
#include "runtime/loader/loader.h"
#include "runtime/loader/module.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    RESOLVER_SLOT = 2 // Of the global offset table. Only lazy binding fills it.
};

static void assume(bool holds, const char *assumption) {
    if (!holds)
        hls_stop(EXIT_FAILURE,
                 "ranks cannot be threads here: the dynamic linker of glibc %s does not %s; use "
                 "mpirun, or a release of HLS that is tested with this glibc",
                 gnu_get_libc_version(), assumption);
}

void hls_check_auditor(bool came_first) {
    assume(came_first, "call an auditor before the program's constructors");
}

static bool is_fully_bound(const struct hls_module *module) {
    const struct link_map *map = module->original;
    const void *table = hls_dynamic_table(map, DT_PLTGOT);
    return !table || !hls_dynamic_entry(map->l_ld, DT_JMPREL) ||
           !*(void *const *)hls_table_entry(module, table, RESOLVER_SLOT, sizeof(void *));
}

void *hls_open_canary(void) {
    const char *beside = hls_module_for(hls_libc_object)->path;
    char *path = hls_format("%.*slibhls-canary.so", (int)(basename(beside) - beside), beside);
    hls_loading_for_rank = true;
    void *canary = dlopen(path, RTLD_NOW);
    hls_loading_for_rank = false;
    if (!canary)
        hls_stop(EXIT_FAILURE, "%s; %s", dlerror(),
                 access(path, R_OK) == 0 ? "memory may be short" : "reinstall HLS");
    free(path);
    return canary;
}

static void check_dlopen(void) {
    void *canary = hls_open_canary();
    const bool *is_constructed = dlsym(canary, "hls_canary_is_constructed");
    assume(is_constructed && !*is_constructed, "let an auditor hold back constructors in dlopen");
    dlclose(canary);
}

void hls_check_dynamic_linker(void) {
    assume(hls_object_at(hls_libc_object->l_ld) == hls_libc_object, "use link maps as handles");
    if (*(getenv("LD_PROFILE") ?: ""))
        hls_stop(EXIT_FAILURE, "LD_PROFILE keeps one profile per process; unset it, and use perf");
    for (const struct hls_module *module = hls_modules; module; module = module->next)
        assume(is_fully_bound(module), "obey LD_BIND_NOW");
    // The preload comes after the program, but before this library.
    assume(hls_find_symbol(RTLD_NEXT, "hls_is_preloaded", NULL, NULL),
           "know its caller by the return address");
    check_dlopen();
}
