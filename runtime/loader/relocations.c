// SPDX-License-Identifier: LGPL-3.0-or-later
// Learns from a relocated original what each relocated word of a clone must be.
#include "arch-elf.h"
#include "arch.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/loader/dynamic.h"
#include "runtime/loader/module.h"
#include "runtime/loader/sharing.h"
#include "runtime/loader/weakening.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    SHORTEST_RUN = 4 // Of pages. For fewer, a system call costs as much as their faults.
};

struct plan {
    struct hls_module *module;
    const Elf64_Phdr *tls;
    const Elf64_Sym *symbols;
    const char *strings;
    size_t strings_size;
    size_t capacity;
    // Neighbouring relocations mostly point into the same object.
    struct hls_range latest_range;
    const struct hls_module *latest_target;
    const struct link_map *latest_shared;
};

static uintptr_t original_word(const struct plan *plan, size_t offset) {
    uintptr_t word;
    memcpy(&word, hls_original_bytes(plan->module, offset, sizeof word, PF_W), sizeof word);
    return word;
}

static const char *name_of(const struct plan *plan, const Elf64_Sym *symbol) {
    if (symbol->st_name >= plan->strings_size)
        hls_refuse_damaged(plan->module->original);
    return plan->strings + symbol->st_name;
}

static void add_fixup(struct plan *plan, struct hls_fixup fixup) {
    struct hls_module *module = plan->module;
    hls_original_bytes(module, fixup.offset, sizeof fixup.value, PF_W);
    if (module->fixup_count == plan->capacity) {
        plan->capacity = 2 * plan->capacity + 1;
        module->fixups = hls_resize(module->fixups, plan->capacity, sizeof fixup);
    }
    module->fixups[module->fixup_count++] = fixup;
    if (fixup.target && plan->tls && fixup.offset - plan->tls->p_vaddr < plan->tls->p_filesz)
        module->tls_with_addresses = plan->tls;
}

static void add_constant(struct plan *plan, size_t offset) {
    add_fixup(plan, (struct hls_fixup){offset, original_word(plan, offset), NULL});
}

// Returns NULL for an address in a shared object, or in none.
static const struct hls_module *use_module_at(struct plan *plan, void *address) {
    if (hls_range_holds(plan->latest_range, address))
        return plan->latest_target;
    struct dl_find_object found;
    if (!hls_find_object(address, &found) || found.dlfo_link_map == plan->latest_shared)
        return NULL;
    struct hls_module *target = hls_module_for(found.dlfo_link_map);
    if (!target) {
        plan->latest_shared = found.dlfo_link_map;
        return NULL;
    }
    uintptr_t start = (uintptr_t)found.dlfo_map_start;
    plan->latest_range = (struct hls_range){start, (uintptr_t)found.dlfo_map_end - start};
    plan->latest_target = target;
    hls_add_module(&plan->module->used, target);
    return target;
}

static struct hls_fixup pointing_to(struct plan *plan, size_t offset, uintptr_t address) {
    const struct hls_module *target = use_module_at(plan, (void *)address);
    return (struct hls_fixup){offset, address - (target ? target->original->l_addr : 0), target};
}

// The first definition in a library, or in a shared one, where an earlier object hides it.
static void *find_hidden_definition(const char *name, bool must_be_shared) {
    FOR_EACH_OBJECT(map, hls_program_object()->l_next) {
        void *handle = !must_be_shared || hls_object_is_shared(map) ? hls_handle_of(map) : NULL;
        void *address = handle ? dlsym(handle, name) : NULL;
        if (address && hls_object_at(address) == map)
            return address;
    }
    return NULL;
}

// glibc keeps a library with a unique symbol or a thread's destructor, and we one with HLS data.
static bool makes_lasting(const Elf64_Sym *symbol, const char *name) {
    if (symbol->st_shndx != SHN_UNDEF)
        return ELF64_ST_BIND(symbol->st_info) == STB_GNU_UNIQUE;
    return strcmp(name, "__cxa_thread_atexit") == 0 ||
           strcmp(name, "__cxa_thread_atexit_impl") == 0 || strcmp(name, "hls_attach") == 0;
}

static void add_symbolic(struct plan *plan, size_t offset, const Elf64_Sym *symbol,
                         intptr_t addend) {
    struct hls_fixup fixup = pointing_to(plan, offset, original_word(plan, offset) - addend);
    const char *name = name_of(plan, symbol);
    // The per-rank C library uses the rank's variables, but calls the real functions. A wrapper in
    // a clone would call it again.
    bool wants_real =
        plan->module->original == hls_libc_object && ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT;
    void *instead = NULL;
    if (wants_real && fixup.target)
        instead = find_hidden_definition(name, true);
    else if (!wants_real && !fixup.target && fixup.value)
        instead = hls_replacement_for(name, (void *)fixup.value);
    if (instead)
        fixup = pointing_to(plan, offset, (uintptr_t)instead);
    plan->module->is_lasting |= makes_lasting(symbol, name);
    fixup.value += addend;
    add_fixup(plan, fixup);
}

static void add_call(struct plan *plan, size_t offset, const Elf64_Sym *symbol) {
    if (original_word(plan, offset) || !hls_was_weakened(symbol)) {
        add_symbolic(plan, offset, symbol, 0);
        return;
    }
    struct hls_module *module = plan->module;
    struct hls_unbound unbound = {offset, name_of(plan, symbol)};
    add_fixup(plan, (struct hls_fixup){offset, (uintptr_t)hls_trap_for(unbound.name, NULL), NULL});
    module->unbound = hls_resize(module->unbound, module->unbound_count + 1, sizeof unbound);
    module->unbound[module->unbound_count++] = unbound;
}

static void add_import(struct plan *plan, size_t offset, const Elf64_Sym *symbol) {
    struct hls_module *module = plan->module;
    hls_original_bytes(module, offset, symbol->st_size, PF_W);
    void *source = find_hidden_definition(name_of(plan, symbol), false);
    struct hls_import import = {pointing_to(plan, offset, (uintptr_t)source), symbol->st_size};
    // A shared library has been keeping its value in the original program.
    if (!import.from.target)
        import.from.value = module->original->l_addr + offset;
    module->imports = hls_resize(module->imports, module->import_count + 1, sizeof import);
    module->imports[module->import_count++] = import;
}

static void add_relocation(struct plan *plan, const Elf64_Rela *relocation) {
    const Elf64_Sym *symbol = hls_table_entry(plan->module, plan->symbols,
                                              ELF64_R_SYM(relocation->r_info), sizeof *symbol);
    size_t offset = relocation->r_offset;
    switch (ELF64_R_TYPE(relocation->r_info)) {
    case HLS_R_NONE:
        break;
    case HLS_R_RELATIVE:
        add_fixup(plan, (struct hls_fixup){offset, relocation->r_addend, plan->module});
        break;
    case HLS_R_IRELATIVE:
        add_fixup(plan, pointing_to(plan, offset, original_word(plan, offset)));
        break;
    case HLS_R_ADDRESS:
        add_symbolic(plan, offset, symbol, relocation->r_addend);
        break;
    case HLS_R_GLOB_DAT:
        add_symbolic(plan, offset, symbol, 0);
        break;
    case HLS_R_JUMP_SLOT:
        add_call(plan, offset, symbol);
        break;
    case HLS_R_COPY:
        add_import(plan, offset, symbol);
        break;
    case HLS_R_TLSDESC:
        add_constant(plan, offset + sizeof(uintptr_t));
        __attribute__((fallthrough));
    case HLS_R_DTPMOD:
    case HLS_R_DTPOFF:
    case HLS_R_TPOFF:
    case HLS_R_SIZE:
        add_constant(plan, offset);
        break;
    default:
        hls_stop(EXIT_FAILURE, "%s has a relocation of type %d; rebuild it with -fPIC",
                 plan->module->path, (int)ELF64_R_TYPE(relocation->r_info));
    }
}

static void add_table(struct plan *plan, Elf64_Sxword table, Elf64_Sxword size) {
    const struct link_map *map = plan->module->original;
    const Elf64_Rela *relocations = hls_dynamic_table(map, table);
    size_t count = hls_dynamic_value(map->l_ld, size) / sizeof *relocations;
    for (size_t i = 0; i < count; i++)
        add_relocation(plan, hls_table_entry(plan->module, relocations, i, sizeof *relocations));
}

static void add_packed_word(struct plan *plan, size_t offset) {
    uintptr_t value = original_word(plan, offset) - plan->module->original->l_addr;
    add_fixup(plan, (struct hls_fixup){offset, value, plan->module});
}

// An even entry is the offset of a word, and an odd one a bitmap of the 63 words that come next.
static void add_packed_table(struct plan *plan) {
    const struct link_map *map = plan->module->original;
    const Elf64_Xword *entries = hls_dynamic_table(map, DT_RELR);
    size_t offset = 0;
    for (size_t i = 0; i < hls_dynamic_value(map->l_ld, DT_RELRSZ) / sizeof *entries; i++) {
        const Elf64_Xword *entry = hls_table_entry(plan->module, entries, i, sizeof *entry);
        if (*entry % 2 == 0) {
            offset = *entry;
            add_packed_word(plan, offset);
            continue;
        }
        for (int bit = 1; bit < 64; bit++) {
            offset += sizeof(uintptr_t);
            if (*entry >> bit & 1)
                add_packed_word(plan, offset);
        }
    }
}

static void add_run(struct hls_module *module, struct hls_range run) {
    module->relocated_runs =
        hls_resize(module->relocated_runs, module->relocated_run_count + 1, sizeof run);
    module->relocated_runs[module->relocated_run_count++] = run;
}

static void find_relocated_runs(struct hls_module *module) {
    size_t page_count = 0;
    for (size_t i = 0; i < module->fixup_count; i++)
        page_count = MAX(page_count, module->fixups[i].offset / HLS_PAGE_SIZE + 1);
    bool *has_fixups = hls_allocate(page_count + 1, sizeof *has_fixups);
    for (size_t i = 0; i < module->fixup_count; i++)
        has_fixups[module->fixups[i].offset / HLS_PAGE_SIZE] = true;
    for (size_t page = 0, first = 0; page <= page_count; page++) {
        if (has_fixups[page])
            continue;
        if (page - first >= SHORTEST_RUN)
            add_run(module,
                    (struct hls_range){first * HLS_PAGE_SIZE, (page - first) * HLS_PAGE_SIZE});
        first = page + 1;
    }
    free(has_fixups);
}

void hls_plan_relocations(struct hls_module *module) {
    const struct link_map *map = module->original;
    if (hls_dynamic_entry(map->l_ld, DT_TEXTREL) ||
        hls_dynamic_value(map->l_ld, DT_FLAGS) & DF_TEXTREL)
        hls_stop(EXIT_FAILURE, "%s has relocations in its code; rebuild it with -fPIC",
                 module->path);
    struct plan plan = {
        .module = module,
        .tls = hls_find_segment(module, PT_TLS),
        .symbols = hls_dynamic_table(map, DT_SYMTAB),
        .strings = hls_dynamic_table(map, DT_STRTAB),
        .strings_size = hls_dynamic_value(map->l_ld, DT_STRSZ),
    };
    hls_original_bytes(module, (uintptr_t)plan.strings - map->l_addr, plan.strings_size, PF_R);
    add_packed_table(&plan);
    add_table(&plan, DT_RELA, DT_RELASZ);
    add_table(&plan, DT_JMPREL, DT_PLTRELSZ);
    find_relocated_runs(module);
    dlerror();
}
