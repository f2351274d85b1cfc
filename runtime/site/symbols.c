// SPDX-License-Identifier: LGPL-3.0-or-later
// An HLS variable's plain name is an empty thread-local symbol, for which dlsym would give a
// meaningless address. So the process's copy of that symbol is rewritten, to lead to the variable.
// Standing in for dlsym instead would change the caller, on whom its answers depend.
//
// Only constructors get here, which the dynamic linker runs one at a time.
#include "runtime/site/symbols.h"

#include "runtime/job/memory.h"
#include "runtime/job/tree.h"
#include "runtime/loader/dynamic.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

struct plain_name {
    const struct hls_variable *variable;
    Elf64_Sym *symbol;
    const char *name;
};

// A module attaches its variables one after the other, so only the latest is kept.
static struct {
    const struct link_map *module;
    unsigned long long loads; // A new module may get the link map of one that was closed.
    struct plain_name *names; // In the order of their variables.
    size_t count;
} latest;

static int count_loads(struct dl_phdr_info *module, size_t size, void *loads) {
    (void)size;
    *(unsigned long long *)loads = module->dlpi_adds;
    return true;
}

// Only the hash tables tell. In GNU's, the last chain ends at the last symbol.
static size_t count_symbols(const struct link_map *module) {
    const uint32_t *table = hls_dynamic_table(module, DT_GNU_HASH);
    if (!table) {
        table = hls_dynamic_table(module, DT_HASH);
        return table ? table[1] : 0;
    }
    uint32_t bucket_count = table[0], first_hashed = table[1], last = 0;
    const uint32_t *buckets = (const uint32_t *)((const Elf64_Xword *)&table[4] + table[2]);
    for (uint32_t i = 0; i < bucket_count; i++)
        last = MAX(last, buckets[i]);
    if (last == 0)
        return 0;
    while (!(buckets[bucket_count + last - first_hashed] & 1))
        last++;
    return last + 1;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const struct plain_name *)left)->name,
                  ((const struct plain_name *)right)->name);
}

static int compare_variables(const void *left, const void *right) {
    return HLS_COMPARE(*(const uintptr_t *)left, *(const uintptr_t *)right);
}

static bool is_plain_name(const Elf64_Sym *symbol) {
    return ELF64_ST_TYPE(symbol->st_info) == STT_TLS && symbol->st_size == 0 &&
           symbol->st_shndx != SHN_UNDEF;
}

static void read_plain_names(const struct link_map *module) {
    Elf64_Sym *symbols = (Elf64_Sym *)hls_dynamic_table(module, DT_SYMTAB);
    const char *strings = hls_dynamic_table(module, DT_STRTAB);
    Elf64_Sym *end = symbols + count_symbols(module);
    size_t count = 0;
    for (const Elf64_Sym *symbol = symbols; symbol < end; symbol++)
        count += is_plain_name(symbol);
    struct plain_name *names = hls_allocate(count + 1, sizeof *names), *next = names;
    for (Elf64_Sym *symbol = symbols; symbol < end; symbol++)
        if (is_plain_name(symbol))
            *next++ = (struct plain_name){NULL, symbol, strings + symbol->st_name};
    qsort(names, count, sizeof *names, compare_names);
    for (const Elf64_Sym *symbol = symbols; count > 0 && symbol < end; symbol++) {
        const char *name = strings + symbol->st_name, *suffix = strrchr(name, '.');
        if (!suffix || strcmp(suffix, HLS_DESCRIPTOR_SUFFIX) != 0)
            continue;
        char *stem = hls_format("%.*s", (int)(suffix - name), name);
        struct plain_name *found =
            bsearch(&(struct plain_name){.name = stem}, names, count, sizeof *names, compare_names);
        if (found)
            found->variable = (void *)(module->l_addr + symbol->st_value);
        free(stem);
    }
    qsort(names, count, sizeof *names, compare_variables);
    free(latest.names);
    latest.names = names;
    latest.count = count;
}

static int protection_at(const struct link_map *module, const void *address) {
    const Elf64_Phdr *segment;
    for (int left = hls_segments_of(module, &segment); left > 0; left--, segment++)
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)address - module->l_addr - segment->p_vaddr < segment->p_memsz)
            return PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                   (segment->p_flags & PF_X ? PROT_EXEC : 0);
    return PROT_READ;
}

static void rewrite(const struct link_map *module, struct plain_name plain) {
    char *start = (char *)plain.symbol - (uintptr_t)plain.symbol % getpagesize();
    size_t size = (char *)(plain.symbol + 1) - start;
    int protection = protection_at(module, plain.symbol);
    if (mprotect(start, size, protection | PROT_WRITE) != 0) {
        fprintf(stderr,
                "%s: dlsym will not find HLS variable '%s', as its symbol cannot be changed: %s; "
                "link with -z separate-code\n",
                hls_speaker, plain.variable->name, strerror(errno));
        return;
    }
    plain.symbol->st_info = ELF64_ST_INFO(ELF64_ST_BIND(plain.symbol->st_info), STT_OBJECT);
    plain.symbol->st_value = (uintptr_t)plain.variable->address - module->l_addr;
    mprotect(start, size, protection);
}

void publish_variable(const struct hls_variable *variable) {
    const struct link_map *module = hls_object_at(variable);
    unsigned long long loads;
    dl_iterate_phdr(count_loads, &loads);
    if (module != latest.module || loads != latest.loads)
        read_plain_names(module);
    latest.module = module;
    latest.loads = loads;
    const struct plain_name *plain =
        bsearch(&variable, latest.names, latest.count, sizeof *plain, compare_variables);
    if (plain)
        rewrite(module, *plain);
}
