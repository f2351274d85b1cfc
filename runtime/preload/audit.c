// SPDX-License-Identifier: LGPL-3.0-or-later
// The dynamic linker's auditor (see rtld-audit(7)). It has our libraries loaded in place of Open
// MPI's, and calls the preload between the mapping of objects and their constructors, for the
// program and for each dlopen.
//
// An auditor lives in a namespace of its own, where a second C library would double the cost of
// starting. So this one calls nothing.
#include "runtime/export.h"
#include "runtime/job/settings.h"
#include "runtime/preload/lazy-functions.h"

#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    NAME_SIZE = 40,
    IN_PROGRAM = 1, // Added to an object's cookie, which begins as the address of its link map.
};

static const struct {
    char wanted[NAME_SIZE];
    char given[NAME_SIZE];
} substitutes[] = {
    {HLS_PRELOAD, HLS_PRELOAD},
    // A program's run path may lead to another installation, whose parts would not fit ours.
    {"libhls.so.0", "../libhls.so.0"},
    {"libmpi.so", "libmpi.so.40"},
    {"libmpi.so.40", "libmpi.so.40"},
    {"libmpi_cxx.so.40", "libmpi_cxx.so.40"},
    {"libmpi_mpifh.so.40", "libmpi_mpifh.so.40"},
    {"libmpi_usempi_ignore_tkr.so.40", "libmpi_usempi_ignore_tkr.so.40"},
    // The procedures of mpi_f08 are those of mpif.h under other names.
    {"libmpi_usempif08.so.40", "libmpi_mpifh.so.40"},
};

static char path[PATH_MAX + NAME_SIZE];
static char *file_in_path;
static char **initial_environment;
static bool (*objects_added)(struct link_map *first, char **environment);
static bool has_started;
static struct link_map *first_added;

// What follows `prefix` in `text`, or NULL.
static const char *after(const char *prefix, const char *text) {
    for (; *prefix; prefix++, text++)
        if (*prefix != *text)
            return NULL;
    return text;
}

static bool has_file_name(const char *whole, const char *name) {
    const char *file = whole;
    for (; *whole; whole++)
        if (*whole == '/')
            file = whole + 1;
    const char *rest = after(name, file);
    return rest && !*rest;
}

// Our libraries lie beside this one.
__attribute__((constructor)) static void find_folder(int argc, char **argv, char **environment) {
    (void)argc, (void)argv;
    initial_environment = environment;
    const char *own = NULL;
    while (!own)
        own = after("LD_AUDIT=", *environment++);
    for (int i = 0; i < PATH_MAX && own[i] && own[i] != ':'; i++) {
        path[i] = own[i];
        if (own[i] == '/')
            file_in_path = &path[i + 1];
    }
}

HLS_EXPORT unsigned la_version(unsigned version) {
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

HLS_EXPORT char *la_objsearch(const char *name, uintptr_t *cookie, unsigned stage) {
    // The namespace of the network's carrier gets Open MPI itself.
    if (!(*cookie & IN_PROGRAM))
        return (char *)name;
    for (size_t i = 0; stage == LA_SER_ORIG && i < sizeof substitutes / sizeof *substitutes; i++) {
        if (!has_file_name(name, substitutes[i].wanted))
            continue;
        for (int letter = 0; letter < NAME_SIZE; letter++)
            ((volatile char *)file_in_path)[letter] = substitutes[i].given[letter];
        return path;
    }
    return (char *)name;
}

HLS_EXPORT unsigned la_objopen(struct link_map *map, Lmid_t namespace, uintptr_t *cookie) {
    if (namespace == LM_ID_BASE)
        *cookie |= IN_PROGRAM;
    // The preload's entry point is the one function that can be found without a symbol lookup.
    if (!objects_added && has_file_name(map->l_name, HLS_PRELOAD))
        objects_added = (void *)(map->l_addr + ((const Elf64_Ehdr *)map->l_addr)->e_entry);
    if (namespace == LM_ID_BASE && !first_added)
        first_added = map;
    if (namespace == LM_ID_BASE && (!has_started || !objects_added || objects_added(NULL, NULL)))
        weaken_lazy_functions(map);
    return 0;
}

// A dlopen that fails closes what it had mapped.
HLS_EXPORT unsigned la_objclose(uintptr_t *cookie) {
    if (*cookie == ((uintptr_t)first_added | IN_PROGRAM))
        first_added = NULL;
    return 0;
}

HLS_EXPORT void la_activity(uintptr_t *cookie, unsigned activity) {
    (void)cookie;
    if (activity != LA_ACT_CONSISTENT)
        return;
    struct link_map *first = first_added;
    first_added = NULL;
    if (!first || !objects_added)
        return;
    has_started = true;
    objects_added(first, initial_environment);
}
