// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/loader/dynamic.h"

#include "runtime/job/job.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef void constructor(int, char **, char **);
typedef void destructor(void);

struct link_map *hls_program_object(void) {
    return _r_debug.r_map;
}

Elf64_Dyn *hls_dynamic_entry(const Elf64_Dyn *entries, Elf64_Sxword tag) {
    for (; entries->d_tag != DT_NULL; entries++)
        if (entries->d_tag == tag)
            return (Elf64_Dyn *)entries;
    return NULL;
}

Elf64_Xword hls_dynamic_value(const Elf64_Dyn *entries, Elf64_Sxword tag) {
    const Elf64_Dyn *entry = hls_dynamic_entry(entries, tag);
    return entry ? entry->d_un.d_val : 0;
}

void hls_set_dynamic_value(Elf64_Dyn *entry, Elf64_Xword value) {
    char *page = (char *)((uintptr_t)&entry->d_un & -(uintptr_t)getpagesize());
    if (mprotect(page, 1, PROT_READ | PROT_WRITE) != 0)
        hls_stop(EXIT_FAILURE, "cannot change a library's dynamic section: %s", strerror(errno));
    entry->d_un.d_val = value;
}

const void *hls_dynamic_table(const struct link_map *map, Elf64_Sxword tag) {
    // The dynamic linker turns these offsets into addresses where the section is writable.
    Elf64_Addr address = hls_dynamic_value(map->l_ld, tag);
    return (const void *)(address && address < map->l_addr ? map->l_addr + address : address);
}

void hls_refuse_damaged(const struct link_map *map) {
    hls_stop(EXIT_FAILURE, "%s is damaged; build or copy it again",
             *map->l_name ? map->l_name : "the program");
}

static const char *string_at(const struct link_map *map, Elf64_Xword offset) {
    const char *strings = hls_dynamic_table(map, DT_STRTAB);
    if (!strings || offset >= hls_dynamic_value(map->l_ld, DT_STRSZ))
        hls_refuse_damaged(map);
    return strings + offset;
}

const char *hls_object_name(const struct link_map *map) {
    Elf64_Xword soname = hls_dynamic_value(map->l_ld, DT_SONAME);
    return soname ? string_at(map, soname) : basename(map->l_name);
}

bool hls_needs(const struct link_map *map, const char *prefix) {
    for (const Elf64_Dyn *entry = map->l_ld; (entry = hls_dynamic_entry(entry, DT_NEEDED)); entry++)
        if (strncmp(string_at(map, entry->d_un.d_val), prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

struct link_map *hls_object_named(const char *name) {
    FOR_EACH_OBJECT(map, hls_program_object()) {
        if (strcmp(hls_object_name(map), name) == 0 ||
            strcmp(basename(map->l_name), basename(name)) == 0)
            return map;
    }
    return NULL;
}

void *hls_handle_of(const struct link_map *map) {
    errno = 0;
    void *handle = dlopen(map->l_name, RTLD_NOW | RTLD_NOLOAD);
    if (!handle && errno == ENOMEM)
        hls_stop(EXIT_FAILURE, "out of memory for the symbols of %s", map->l_name);
    return handle;
}

void hls_visit_needed(const struct link_map *map, void (*visit)(struct link_map *, void *),
                      void *context) {
    const Elf64_Dyn *entry = map->l_ld;
    while (entry->d_tag != DT_NULL)
        entry++;
    while (entry-- > map->l_ld) {
        if (entry->d_tag != DT_NEEDED)
            continue;
        struct link_map *needed = hls_object_named(string_at(map, entry->d_un.d_val));
        if (needed)
            visit(needed, context);
    }
}

static void run_array(char *base, const Elf64_Dyn *entries, Elf64_Sxword array, Elf64_Sxword size,
                      const struct hls_arguments *given) {
    constructor **functions = (constructor **)(base + hls_dynamic_value(entries, array));
    for (size_t i = 0; i < hls_dynamic_value(entries, size) / sizeof *functions; i++)
        functions[i](given->count, given->vector, given->environment);
}

void hls_run_constructors(char *base, const Elf64_Dyn *entries, const struct hls_arguments *given) {
    run_array(base, entries, DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ, given);
    Elf64_Addr first = hls_dynamic_value(entries, DT_INIT);
    if (first)
        ((constructor *)(base + first))(given->count, given->vector, given->environment);
    run_array(base, entries, DT_INIT_ARRAY, DT_INIT_ARRAYSZ, given);
}

void hls_run_destructors(char *base, const Elf64_Dyn *entries) {
    destructor **functions = (destructor **)(base + hls_dynamic_value(entries, DT_FINI_ARRAY));
    for (size_t i = hls_dynamic_value(entries, DT_FINI_ARRAYSZ) / sizeof *functions; i > 0; i--)
        functions[i - 1]();
    Elf64_Addr last = hls_dynamic_value(entries, DT_FINI);
    if (last)
        ((destructor *)(base + last))();
}
