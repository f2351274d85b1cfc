// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/loader/module.h"

#include "runtime/glibc/segments.h"
#include "runtime/glibc/unshareable.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/loader/dynamic.h"
#include "runtime/loader/loader.h"
#include "runtime/loader/sharing.h"
#include "runtime/record/record.h"
#include "runtime/stacks/owners.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    MAPPINGS_PER_CLONE = 6 // Headers, code, constants, relocated constants, data and zeros.
};

#define PROGRAM_FILE "/proc/self/exe"

struct hls_module *_Atomic hls_modules;
struct link_map *hls_libc_object;
bool hls_under_gdb;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct hls_module *_Atomic *end_of_modules = &hls_modules;

void hls_add_module(struct hls_module_list *list, struct hls_module *module) {
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == module)
            return;
    list->items = hls_resize(list->items, list->count + 1, sizeof(void *));
    list->items[list->count++] = module;
}

const Elf64_Phdr *hls_find_segment(const struct hls_module *module, Elf64_Word type) {
    for (int i = 0; i < module->segment_count; i++)
        if (module->segments[i].p_type == type)
            return &module->segments[i];
    return NULL;
}

void *hls_replacement_for(const char *name, void *address) {
    char replacement[64] = HLS_REPLACEMENT_PREFIX;
    strncat(replacement, name, sizeof replacement - sizeof HLS_REPLACEMENT_PREFIX);
    void *own = dlsym(hls_libc_object, replacement);
    const struct link_map *library =
        own || !hls_is_unshareable(name) ? NULL : hls_object_at(address);
    if (library && hls_is_always_shared(library) && hls_job->node_size > 1)
        own = hls_trap_for(name, address);
    return hls_collector ? hls_collector->replacement_for(name, own ?: address) : own ?: address;
}

static long most_mappings(void) {
    char text[32] = "";
    int file = open("/proc/sys/vm/max_map_count", O_RDONLY | O_CLOEXEC);
    (void)!read(file, text, sizeof text - 1);
    close(file);
    return strtol(text, NULL, 10) ?: USHRT_MAX;
}

// Whether the clones of all modules so far would take more than this part of the limit.
static bool exceeds_budget(int divisor) {
    long wanted = 0;
    for (const struct hls_module *module = hls_modules; module; module = module->next)
        wanted += (long)MAPPINGS_PER_CLONE * hls_job->node_size;
    return wanted > most_mappings() / divisor;
}

// HLS's own libraries are always compact, since their protections would slow every start by a
// tenth.
void hls_budget_mappings(void) {
    bool is_compact = exceeds_budget(2);
    for (struct hls_module *module = hls_modules; module; module = module->next)
        module->is_compact = is_compact || hls_owner_of(module->path) & HLS_OURS;
}

static _Noreturn void refuse_unreadable(const char *file) {
    hls_stop(EXIT_FAILURE, "cannot read %s to load it for each rank: %s", file, strerror(errno));
}

static void find_file(struct hls_module *module) {
    const char *file = *module->original->l_name ? module->original->l_name : PROGRAM_FILE;
    module->path = realpath(file, hls_allocate(PATH_MAX, 1));
    struct stat status;
    if (!module->path || stat(file, &status) != 0)
        refuse_unreadable(file);
    hls_check_segments(module, status.st_size);
    module->inode = status.st_ino;
    module->modified = status.st_mtim;
}

int hls_open_module(const struct hls_module *module) {
    int descriptor =
        open(module == hls_modules ? PROGRAM_FILE : module->path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        refuse_unreadable(module->path);
    if (status.st_ino != module->inode)
        hls_stop(EXIT_FAILURE, "%s was replaced while the ranks were loading it; run the job again",
                 module->path);
    return descriptor;
}

static void reserve_clones(struct hls_module *module) {
    size_t alignment = getpagesize();
    for (int i = 0; i < module->segment_count; i++)
        if (module->segments[i].p_type == PT_LOAD)
            alignment = MAX(alignment, module->segments[i].p_align);
    module->size = hls_extent_of(module->segments, module->segment_count).end;
    module->span = roundup(module->size, alignment);
    module->clones_size = module->span * hls_job->node_size;
    char *start = mmap(NULL, module->clones_size + alignment, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        hls_stop(EXIT_FAILURE,
                 "there is no address space for %d ranks to load %s; raise 'ulimit -v'",
                 hls_job->node_size, module->path);
    module->clones = start + (-(uintptr_t)start & (alignment - 1));
}

static void add_needed(struct link_map *map, void *context) {
    struct hls_module *module = context;
    struct hls_module *needed = hls_module_for(map);
    if (!needed)
        return;
    hls_add_module(&module->needed, needed);
    hls_add_module(&module->used, needed);
}

static struct hls_module *create(struct link_map *map) {
    struct hls_module *module = hls_allocate(1, sizeof *module);
    module->original = map;
    module->states = hls_allocate(hls_job->node_size, sizeof *module->states);
    module->uses = hls_allocate(hls_job->node_size, sizeof *module->uses);
    module->is_lasting = hls_dynamic_value(map->l_ld, DT_FLAGS_1) & DF_1_NODELETE;
    module->segment_count = hls_segments_of(map, &module->segments);
    find_file(module);
    reserve_clones(module);
    module->debug_path = hls_under_gdb ? hls_make_debug_file(module) : NULL;
    // Listed first, because modules may point into each other.
    *end_of_modules = module;
    end_of_modules = &module->next;
    // There is no telling how many more the program will open.
    module->is_compact = hls_modules->loaded_at_start && exceeds_budget(4);
    hls_visit_needed(map, add_needed, module);
    hls_plan_relocations(module);
    return module;
}

struct hls_module *hls_module_for(struct link_map *map) {
    pthread_mutex_lock(&lock);
    struct hls_module *module = hls_modules;
    while (module && module->original != map)
        module = module->next;
    if (!module && !hls_object_is_shared(map))
        module = create(map);
    pthread_mutex_unlock(&lock);
    return module;
}
