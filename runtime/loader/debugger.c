// SPDX-License-Identifier: LGPL-3.0-or-later
// Debuggers find libraries by walking the dynamic linker's list of namespaces. Each rank's clones
// are added to it as one more, so gdb has their symbols and resolves a name within the rank.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/loader/dynamic.h"
#include "runtime/loader/module.h"

#include <dlfcn.h>
#include <pthread.h>

enum {
    VERSION_WITH_NAMESPACES = 2
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct hls_namespace *namespaces;

// Debuggers find the first namespace through this entry of the program.
static struct hls_namespace *first_namespace(void) {
    static struct hls_namespace stand_in;
    Elf64_Dyn *entry = hls_dynamic_entry(hls_program_object()->l_ld, DT_DEBUG);
    if (entry && !HLS_GLIBC_LISTS_NAMESPACES) {
        stand_in.base = *(struct r_debug *)entry->d_un.d_ptr;
        hls_set_dynamic_value(entry, (Elf64_Xword)&stand_in);
    }
    return entry ? (struct hls_namespace *)entry->d_un.d_ptr : NULL;
}

static void add_namespaces(void) {
    struct hls_namespace *last = first_namespace();
    namespaces = hls_allocate(hls_job->node_size, sizeof *namespaces);
    if (!last)
        return;
    last->base.r_version = VERSION_WITH_NAMESPACES;
    while (last->next)
        last = last->next;
    for (int index = 0; index < hls_job->node_size; index++) {
        namespaces[index].base = (struct r_debug){
            .r_version = VERSION_WITH_NAMESPACES,
            .r_brk = _r_debug.r_brk,
            .r_ldbase = _r_debug.r_ldbase,
        };
        last = last->next = &namespaces[index];
    }
}

void hls_announce_clone(const struct hls_module *module, int index) {
    struct link_map *entry = hls_allocate(1, sizeof *entry);
    entry->l_addr = (Elf64_Addr)hls_clone_base(module, index);
    entry->l_name = module->debug_path ?: (char *)module->path;
    entry->l_ld = (Elf64_Dyn *)hls_clone_dynamic(module, index);
    pthread_mutex_lock(&lock);
    if (!namespaces)
        add_namespaces();
    if (module->debug_path && *module->original->l_name)
        module->original->l_name = module->debug_path;
    struct link_map **link = &namespaces[index].base.r_map;
    for (; *link; link = &(*link)->l_next)
        entry->l_prev = *link;
    *link = entry;
    pthread_mutex_unlock(&lock);
}

void hls_alert_debugger(void) {
    ((void (*)(void))_r_debug.r_brk)();
    if (!hls_under_gdb)
        return;
    // Where glibc has probes, gdb watches those instead. It reads all lists again after a dlclose.
    pthread_mutex_lock(&lock);
    dlclose(hls_open_canary());
    pthread_mutex_unlock(&lock);
}
