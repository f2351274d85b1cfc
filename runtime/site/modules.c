// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/modules.h"

#include "runtime/glibc/glibc.h"
#include "runtime/job/common.h"
#include "runtime/job/tree.h"

#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static struct hls_range *early_ranges; // The program's comes first.
static int early_count;
static const char *program_path;

HLS_DEFINE_COMMON_LOCK(lock);
HLS_COMMON static void *kept_texts;

enum mpi_family loaded_mpi(void) {
    enum mpi_family family = NO_MPI;
    for (const struct link_map *map = _r_debug.r_map; map && !family; map = map->l_next)
        family = hls_mpi_family_of(basename(map->l_name));
    return family;
}

bool has_library_of_hls(const char *name) {
    char pattern[NAME_MAX];
    snprintf(pattern, sizeof pattern, "*/hls/%s", name);
    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next)
        if (fnmatch(pattern, map->l_name, 0) == 0)
            return true;
    return false;
}

static uint64_t digest_of_build_id(const char *notes, size_t size, size_t alignment) {
    for (const char *end = notes + size; notes + sizeof(Elf64_Nhdr) <= end;) {
        const Elf64_Nhdr *note = (const Elf64_Nhdr *)notes;
        const char *value = notes + roundup(sizeof *note + note->n_namesz, alignment);
        if (note->n_type == NT_GNU_BUILD_ID)
            return XXH3_64bits(value, note->n_descsz);
        notes = value + roundup(note->n_descsz, alignment);
    }
    return 0;
}

// Containers of one image give a file different devices and inodes.
static uint64_t digest_of_file(const char *path) {
    struct stat status = {0};
    stat(path, &status);
    int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    return XXH3_64bits(facts, sizeof facts);
}

static int note_module(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    struct module_digests *digests = context;
    uintptr_t start = UINTPTR_MAX, end = 0;
    uint64_t identity = 0;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &module->dlpi_phdr[i];
        uintptr_t address = module->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_NOTE && !identity)
            identity =
                digest_of_build_id((char *)address, segment->p_memsz, MAX(segment->p_align, 4));
        if (segment->p_type == PT_LOAD) {
            start = MIN(start, address);
            end = MAX(end, address + segment->p_memsz);
        }
    }
    identity = identity ?: digest_of_file(early_count == 0 ? program_path : module->dlpi_name);
    digests->program = digests->program ?: identity;
    digests->layout = XXH3_64bits_withSeed(&start, sizeof start, digests->layout ^ identity);
    early_ranges = hls_resize(early_ranges, early_count + 1, sizeof *early_ranges);
    early_ranges[early_count++] = (struct hls_range){start, end - start};
    return 0;
}

struct module_digests note_early_modules(void) {
    struct module_digests digests = {0};
    program_path = realpath("/proc/self/exe", NULL) ?: "/proc/self/exe";
    dl_iterate_phdr(note_module, &digests);
    return digests;
}

bool is_in_late_module(const void *address) {
    for (int i = 0; i < early_count; i++)
        if (hls_range_holds(early_ranges[i], address))
            return false;
    return address && hls_object_at(address);
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(left, right);
}

// Equal texts get the same copy.
static const char *intern(const char *text) {
    pthread_mutex_lock(&lock);
    const char *copy = hls_find(text, &kept_texts, compare_texts)
                           ?: hls_insert_common(hls_common_copy(text), &kept_texts, compare_texts);
    pthread_mutex_unlock(&lock);
    return copy;
}

const char *keep_text(const char *text) {
    return is_in_late_module(text) ? intern(text) : text;
}

// Each rank may have a ./plugin.so of its own.
static const char *path_of(const struct link_map *map) {
    if (*map->l_name == '\0' || *map->l_name == '/')
        return *map->l_name ? map->l_name : program_path;
    HLS_OWN_BLOCKS;
    char *whole = realpath(map->l_name, NULL);
    const char *path = whole ? intern(whole) : map->l_name;
    free(whole);
    return path;
}

bool locate_in_module(const void *address, struct hls_location *location) {
    const struct link_map *map = hls_object_at(address);
    if (map)
        *location = (struct hls_location){path_of(map), (uintptr_t)address - map->l_addr};
    return map;
}

void *keep_function(void *function) {
    if (!is_in_late_module(function))
        return function;
    struct hls_location *location = hls_allocate_common(1, sizeof *location);
    locate_in_module(function, location);
    location->module = intern(location->module);
    return location;
}

// The last rank to exit runs a destructor, and may not have opened its library.
static void do_nothing(void) {
}

void *own_function(void *function) {
    if (!hls_range_holds(hls_segment.common, function))
        return function;
    const struct hls_location *location = function;
    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next)
        if (*map->l_name && strcmp(path_of(map), location->module) == 0)
            return (char *)map->l_addr + location->offset;
    return do_nothing;
}
