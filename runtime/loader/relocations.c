// SPDX-License-Identifier: LGPL-3.0-or-later
// Learns from a relocated original what each relocated word of a clone must be.
#include "arch-elf.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/loader/dynamic.h"
#include "runtime/loader/module.h"
#include "runtime/loader/weakening.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

struct plan {
    struct hls_module *module;
    const Elf64_Phdr *tls;
    const Elf64_Sym *symbols;
    const char *strings;
    size_t strings_size;
    size_t capacity;
    // Neighbouring relocations mostly point into the same object.
    struct link_map *latest_object;
    struct hls_module *latest_module;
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

static struct hls_fixup pointing_to(struct plan *plan, size_t offset, uintptr_t address) {
    struct link_map *object = hls_object_at((void *)address);
    if (object != plan->latest_object) {
        plan->latest_object = object;
        plan->latest_module = object ? hls_module_for(object) : NULL;
        if (plan->latest_module)
            hls_add_module(&plan->module->used, plan->latest_module);
    }
    const struct hls_module *target = plan->latest_module;
    return (struct hls_fixup){offset, address - (target ? target->original->l_addr : 0), target};
}

static void add_symbolic(struct plan *plan, size_t offset, const Elf64_Sym *symbol,
                         intptr_t addend) {
    struct hls_fixup fixup = pointing_to(plan, offset, original_word(plan, offset) - addend);
    // The per-rank C library calls the real functions, but uses the rank's variables.
    bool replaceable =
        plan->module->original != hls_libc_object || ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT;
    const char *name = name_of(plan, symbol);
    if (!fixup.target && fixup.value && replaceable)
        fixup =
            pointing_to(plan, offset, (uintptr_t)hls_replacement_for(name, (void *)fixup.value));
    // glibc keeps a library with a unique symbol or a thread's destructor, and we one with HLS
    // data.
    plan->module->is_lasting |= ELF64_ST_BIND(symbol->st_info) == STB_GNU_UNIQUE ||
                                strstr(name, "__cxa_thread_atexit") ||
                                strcmp(name, "hls_attach") == 0;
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

// The definition that the program's own hides.
static void *find_hidden_definition(const char *name) {
    FOR_EACH_OBJECT(map, hls_program_object()->l_next) {
        void *handle = hls_handle_of(map);
        void *address = handle ? dlsym(handle, name) : NULL;
        if (address && hls_object_at(address) == map)
            return address;
    }
    return NULL;
}

static void add_import(struct plan *plan, size_t offset, const Elf64_Sym *symbol) {
    struct hls_module *module = plan->module;
    hls_original_bytes(module, offset, symbol->st_size, PF_W);
    void *source = find_hidden_definition(name_of(plan, symbol));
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
    for (size_t i = 0; i < hls_dynamic_value(map->l_ld, size) / sizeof *relocations; i++)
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
    dlerror();
}
