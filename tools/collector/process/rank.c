// SPDX-License-Identifier: LGPL-3.0-or-later
// Answers the core's questions about modules from the dynamic linker's list.
#include "runtime/glibc/segments.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/ranks.h"
#include "runtime/job/settings.h"
#include "runtime/job/tree.h"
#include "runtime/registry/shared.h"
#include "tools/collector/digest.h"
#include "tools/collector/log.h"
#include "tools/collector/measurements.h"
#include "tools/collector/process/process.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

// This copy of the core has no HLS data.
struct hls_range hls_shared_range;

int hls_sharer_count(const void *address) {
    (void)address;
    return 1;
}

struct name {
    const char *given;
    const char *path; // NULL if it is no file.
};

static int compare_names(const void *left, const void *right) {
    return strcmp(((const struct name *)left)->given, ((const struct name *)right)->given);
}

// Only callbacks of dl_iterate_phdr come here, which glibc runs one at a time.
static const char *path_of(const struct dl_phdr_info *module) {
    static void *names;
    const char *given = *module->dlpi_name ? module->dlpi_name : "/proc/self/exe";
    struct name *name = hls_find(&(struct name){.given = given}, &names, compare_names);
    if (!name) {
        name = hls_allocate(1, sizeof *name);
        *name = (struct name){hls_format("%s", given), realpath(given, NULL)};
        hls_insert(name, &names, compare_names);
    }
    return name->path;
}

static struct span span_of(const struct dl_phdr_info *module) {
    struct hls_extent extent = hls_extent_of(module->dlpi_phdr, module->dlpi_phnum);
    return (struct span){module->dlpi_addr + extent.start, module->dlpi_addr + extent.end};
}

struct search {
    uintptr_t address;
    struct span span;
    struct hls_location location;
};

static int try_module(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    struct search *search = context;
    struct span span = span_of(module);
    if (search->address < span.start || search->address >= span.end)
        return false;
    search->span = span;
    search->location = (struct hls_location){path_of(module), search->address - module->dlpi_addr};
    return true;
}

static struct search search_for(const void *address) {
    struct search search = {.address = (uintptr_t)address};
    dl_iterate_phdr(try_module, &search);
    return search;
}

struct span span_of_module(const void *address) {
    return search_for(address).span;
}

static bool locate(const void *address, struct hls_location *location) {
    *location = search_for(address).location;
    return location->module;
}

struct list {
    struct hls_clone *modules;
    int count;
};

static int list_module(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    struct list *list = context;
    list->modules = hls_resize(list->modules, list->count + 1, sizeof *list->modules);
    list->modules[list->count++] = (struct hls_clone){path_of(module), module->dlpi_addr,
                                                      span_of(module).end - module->dlpi_addr};
    return false;
}

// The caller's lock must go meanwhile, since another thread may allocate under the dynamic
// linker's.
static void visit_modules(int index, hls_clone_visitor *visit, void *context) {
    struct list list = {0};
    pthread_mutex_unlock(&ledger_at(index)->lock);
    dl_iterate_phdr(list_module, &list);
    pthread_mutex_lock(&ledger_at(index)->lock);
    for (int i = 0; i < list.count; i++)
        if (list.modules[i].path)
            visit(&list.modules[i], context);
    free(list.modules);
}

bool start_collecting(void) {
    static const struct hls_rank_kind kind = {.locate = locate, .visit_clones = visit_modules};
    const char *folder = getenv(HLS_SETTING_RECORD);
    if (node || !folder)
        return node;
    hls_speaker = "hlsprof";
    hls_rank_kind = &kind;
    hls_job_start(&(struct hls_job){.size = 1, .node_size = 1});
    open_early_log(folder);
    find_allocator();
    if ((uintptr_t)sbrk(0) <= UINT32_MAX)
        low_heap_start = span_of_module((void *)getauxval(AT_ENTRY)).end;
    start_ledgers();
    start_sharing();
    node->has_begun = true;
    hls_set_index_of_process(0);
    return true;
}

void stop_collecting(void) {
    hls_set_index_of_process(HLS_NO_INDEX);
}

// A process that opens MPI later, as Python does, begins at MPI_Init.
__attribute__((constructor)) static void start_if_linked_with_mpi(void) {
    if (dlsym(RTLD_NEXT, "PMPI_Init"))
        start_collecting();
    dlerror();
}
