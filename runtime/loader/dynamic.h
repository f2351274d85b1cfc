// SPDX-License-Identifier: LGPL-3.0-or-later
// Reads the dynamic section of an object that the dynamic linker has mapped.
#pragma once

#include "runtime/glibc/glibc.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): `map` is declared here.
#define FOR_EACH_OBJECT(map, first) for (struct link_map *map = (first); map; map = map->l_next)

struct link_map *hls_program_object(void);

// The first entry from `entries` on that has this tag, or NULL.
Elf64_Dyn *hls_dynamic_entry(const Elf64_Dyn *entries, Elf64_Sxword tag);

// These give 0 for an entry that is missing.
Elf64_Xword hls_dynamic_value(const Elf64_Dyn *entries, Elf64_Sxword tag);
const void *hls_dynamic_table(const struct link_map *map, Elf64_Sxword tag);

// Also where the dynamic linker has made the entry read-only.
void hls_set_dynamic_value(Elf64_Dyn *entry, Elf64_Xword value);

_Noreturn void hls_refuse_damaged(const struct link_map *map);

// Its soname, or else the name of its file.
const char *hls_object_name(const struct link_map *map);

// The object that was loaded for `name`, or NULL.
struct link_map *hls_object_named(const char *name);

// Its handle for dlsym.
void *hls_handle_of(const struct link_map *map);

// Whether it directly needs an object whose name begins so.
bool hls_needs(const struct link_map *map, const char *prefix);

// Visits the objects that it needs directly, last first, which is the order of their constructors.
void hls_visit_needed(const struct link_map *map, void (*visit)(struct link_map *, void *),
                      void *context);

// Runs an object's constructors, given its dynamic entries as they are in the file.
struct hls_arguments {
    int count;
    char **vector;
    char **environment;
};
void hls_run_constructors(char *base, const Elf64_Dyn *entries, const struct hls_arguments *given);
void hls_run_destructors(char *base, const Elf64_Dyn *entries);
