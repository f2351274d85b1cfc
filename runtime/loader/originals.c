// SPDX-License-Identifier: LGPL-3.0-or-later
// Keeps the dynamic linker from running the originals' constructors and destructors, by blanking
// their dynamic entries just before it reads them. The exception is what a shared library needs:
// that serves it in the original, whether or not ranks have clones too.
//
// All of this runs before there are threads or under the dynamic linker's own lock.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/loader/dynamic.h"
#include "runtime/loader/loader.h"
#include "runtime/loader/module.h"
#include "runtime/loader/sharing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const Elf64_Sxword tags[] = {DT_INIT, DT_INIT_ARRAY, DT_INIT_ARRAYSZ, DT_FINI,
                                    DT_FINI_ARRAYSZ};

enum {
    TAGS = sizeof tags / sizeof *tags
};

// An original whose constructors are held back.
struct dormant {
    struct link_map *map;
    bool is_new; // The dynamic linker has yet to come to it.
    Elf64_Dyn entries[TAGS + 1];
    struct dormant *next;
};

__thread bool hls_loading_for_rank;
static struct dormant *dormants;

static void do_nothing(void) {
}

static void blank(struct dormant *dormant) {
    const struct link_map *map = dormant->map;
    Elf64_Dyn *saved = dormant->entries;
    for (int i = 0; i < TAGS; i++) {
        Elf64_Dyn *entry = hls_dynamic_entry(map->l_ld, tags[i]);
        if (!entry)
            continue;
        *saved++ = *entry;
        bool is_function = tags[i] == DT_INIT || tags[i] == DT_FINI;
        hls_set_dynamic_value(entry, is_function ? (Elf64_Addr)do_nothing - map->l_addr : 0);
    }
    dormant->is_new = false;
}

static struct dormant *take_dormant(const struct link_map *map) {
    struct dormant **link = &dormants;
    while (*link && (*link)->map != map)
        link = &(*link)->next;
    struct dormant *dormant = *link;
    if (dormant)
        *link = dormant->next;
    return dormant;
}

static void wake(struct link_map *map, void *user);

static void wake_needed(struct link_map *map, struct link_map *user) {
    if (hls_uses_mpi(map))
        hls_stop(EXIT_FAILURE, "%s cannot be shared by the ranks, because it uses MPI",
                 hls_object_name(user));
    hls_visit_needed(map, wake, user);
}

static void wake(struct link_map *map, void *user) {
    if (strcmp(hls_object_name(map), "libmpi.so.40") == 0)
        return;
    struct dormant *dormant = take_dormant(map);
    if (!dormant)
        return;
    wake_needed(map, user);
    if (!dormant->is_new) {
        struct hls_arguments arguments = {1, (char *[]){program_invocation_name, NULL}, environ};
        hls_run_constructors((char *)map->l_addr, dormant->entries, &arguments);
    }
    free(dormant);
}

static void hold_back(struct link_map *first, bool for_ranks) {
    FOR_EACH_OBJECT(map, first) {
        free(take_dormant(map)); // That of an object which failed to load at the same address.
        if (!for_ranks || hls_object_is_shared(map))
            continue;
        struct dormant *dormant = hls_allocate(1, sizeof *dormant);
        *dormant = (struct dormant){.map = map, .is_new = true, .next = dormants};
        dormants = dormant;
    }
    FOR_EACH_OBJECT(map, first) {
        if (!for_ranks || hls_object_is_shared(map))
            wake_needed(map, map);
    }
    for (struct dormant *dormant = dormants; dormant && dormant->is_new; dormant = dormant->next)
        blank(dormant);
}

void hls_construct_early(const char *name) {
    struct dormant library = {.map = hls_object_named(name)};
    blank(&library);
    hls_run_constructors((char *)library.map->l_addr, library.entries, &(struct hls_arguments){0});
}

void hls_loader_intercept(const char *shared, const char *preloaded, void *allocator) {
    hls_choose_shared(shared, preloaded, allocator);
    struct link_map *mpi = hls_object_named("libmpi.so.40");
    if (mpi && hls_object_is_shared(mpi))
        hls_stop(EXIT_FAILURE, "libmpi cannot be shared: each rank needs its own");
    hold_back(hls_program_object(), true);
}

void hls_objects_added(struct link_map *first) {
    bool for_rank = hls_loading_for_rank;
    hls_loading_for_rank = false; // What their constructors load is their own.
    hold_back(first, for_rank);
}
