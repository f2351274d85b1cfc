// SPDX-License-Identifier: LGPL-3.0-or-later
// An object of which each rank gets a clone, and the recipe for making one.
#pragma once

#include "runtime/job/common.h"

#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

struct hls_module;

// A word of a clone is `value`, counted from the same rank's clone of `target` if there is one.
struct hls_fixup {
    size_t offset;
    uintptr_t value;
    const struct hls_module *target;
};

// A variable that a program has taken over from a library starts as the bytes that `from` names.
struct hls_import {
    struct hls_fixup from;
    size_t size;
};

// A slot for a function that was undefined when its module was loaded.
struct hls_unbound {
    size_t offset;
    const char *name;
};

// What a rank has done with a module.
struct hls_holding {
    _Atomic int handles; // From dlopen, and for other reasons to keep it.
    bool was_mapped;
    bool is_needed; // Only while dlclose looks.
};

enum hls_clone_state {
    HLS_CLONE_ABSENT,
    HLS_CLONE_MAPPED,
    HLS_CLONE_CONSTRUCTED, // Or being constructed.
};

struct hls_module_list {
    struct hls_module **items;
    int count;
};

struct hls_module {
    char *clones; // Side by side, in the order of the ranks.
    size_t span;  // Of each.
    size_t clones_size;
    struct hls_module *_Atomic next;

    struct link_map *original;
    size_t size;
    const char *path;
    char *debug_path; // What gdb reads instead, or NULL.
    ino_t inode;
    struct timespec modified;
    const Elf64_Phdr *segments;
    int segment_count;

    struct hls_module_list needed; // Constructed before it.
    struct hls_module_list used;   // Those, and all others that it points into.
    struct hls_fixup *fixups;
    size_t fixup_count;
    struct hls_range *relocated_runs; // Many pages in a row that all have fixups, by offset.
    size_t relocated_run_count;
    struct hls_import *imports;
    size_t import_count;
    const Elf64_Phdr *tls_with_addresses; // Its thread-local image, if that differs by clone.

    struct hls_unbound *unbound;
    size_t unbound_count;

    bool loaded_at_start;
    bool is_lasting;          // dlclose leaves it loaded.
    bool is_compact;          // Its clones give up protections to take fewer mappings.
    struct hls_holding *uses; // By index.
    _Atomic bool is_global;   // A rank has opened it with RTLD_GLOBAL.
    _Atomic uint8_t *states;  // An enum hls_clone_state per index.
};

// All modules, the program first. The list only grows, so readers need no lock.
extern struct hls_module *_Atomic hls_modules;

// Returns NULL for a shared object.
struct hls_module *hls_module_for(struct link_map *map);

// Opens its file, and stops the job if that is no longer the one that the original came from.
int hls_open_module(const struct hls_module *module);

void hls_add_module(struct hls_module_list *list, struct hls_module *module);
const Elf64_Phdr *hls_find_segment(const struct hls_module *module, Elf64_Word type);

static inline char *hls_clone_base(const struct hls_module *module, int index) {
    return module->clones + index * module->span;
}

static inline const Elf64_Dyn *hls_clone_dynamic(const struct hls_module *module, int index) {
    size_t offset = (uintptr_t)module->original->l_ld - module->original->l_addr;
    return (const Elf64_Dyn *)(hls_clone_base(module, index) + offset);
}

// These stop the job if the file is damaged. A permission is PF_R or PF_W.
void hls_check_segments(const struct hls_module *module, size_t file_size);
void *hls_original_bytes(const struct hls_module *module, size_t offset, size_t size,
                         Elf64_Word permission);
const void *hls_table_entry(const struct hls_module *module, const void *table, size_t index,
                            size_t size);

// Stops the job unless the dynamic linker behaves as the loader assumes.
void hls_check_dynamic_linker(void);

// Set around a dlopen on behalf of a rank, as opposed to one by a shared library for itself.
extern __thread bool hls_loading_for_rank __attribute__((tls_model("initial-exec")));

// Opens a library that does nothing, as if for a rank, and returns its handle.
void *hls_open_canary(void);

// Fills `fixups`, `relocated_runs` and `imports`, and adds to `used`.
void hls_plan_relocations(struct hls_module *module);

// The original per-rank C library, and what ranks get for `address`, a shared library's symbol.
// The caller must clear dlerror, since the look-up's failure is not the program's.
extern struct link_map *hls_libc_object;
void *hls_replacement_for(const char *name, void *address);

// What to call in place of a function that is undefined, or else must not be called by a rank.
void *hls_trap_for(const char *name, void *function);

// Makes the modules that are planned so far compact, if their clones would take too many mappings.
void hls_budget_mappings(void);

// The steps that make one rank's clone. Any thread may map it, which touches no page. The rank
// takes the others, so its pages are near it. The imports wait until their source is relocated.
void hls_map_clone(const struct hls_module *module, int index, int file);
void hls_relocate_clone(const struct hls_module *module, int index);
void hls_import_variables(const struct hls_module *module, int index);
void hls_protect_relocated(const struct hls_module *module, int index);

// Makes its code possible or impossible to run. Returns whether `address` lies in that code.
bool hls_enable_clone(const struct hls_module *module, int index, bool enable, const void *address);

// Maps and constructs the calling rank's clone of `module` and all that it needs, if it has none.
// It stays until as many calls of the second function.
void hls_image_add(struct hls_module *module);
void hls_image_remove(struct hls_module *module);

// The calling rank's definition of `name` among the libraries of RTLD_GLOBAL, or NULL. It stays
// loaded.
void *hls_find_global(const char *name, const char *version);

// Set under hlsrun --gdb. The function returns NULL for a file that has no symbols.
extern bool hls_under_gdb;
char *hls_make_debug_file(const struct hls_module *module);

// Tells a debugger that is attached now or later.
void hls_announce_clone(const struct hls_module *module, int index);
void hls_alert_debugger(void);

// The module of which a clone holds `address`, and where in it that is. Or NULL.
const struct hls_module *hls_module_of_clone(const void *address, size_t *offset);

// The module whose original holds `address`, or NULL.
struct hls_module *hls_module_of_original(const void *address);
