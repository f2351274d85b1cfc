// SPDX-License-Identifier: LGPL-3.0-or-later
// hlsrun has all functions bound at once, but a process gets by with an undefined one until it
// calls it. So the auditor makes those that would be bound lazily weak, which leaves them null if
// they are missing, and the loader binds them to traps. Like the auditor, this calls nothing.
#pragma once

#include "arch-elf.h"
#include "runtime/loader/weakening.h"

#include <link.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/syscall.h>

static inline Elf64_Xword dynamic_value(const struct link_map *map, Elf64_Sxword tag) {
    const Elf64_Dyn *entry = map->l_ld;
    while (entry->d_tag != tag && entry->d_tag != DT_NULL)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

// The dynamic linker turns some offsets into addresses.
static inline Elf64_Addr table_offset(const struct link_map *map, Elf64_Sxword tag) {
    Elf64_Addr address = dynamic_value(map, tag);
    return address < map->l_addr ? address : address - map->l_addr;
}

static inline bool binds_lazily(const struct link_map *map) {
    return map->l_addr && dynamic_value(map, DT_JMPREL) &&
           !(dynamic_value(map, DT_FLAGS) & DF_BIND_NOW) &&
           !(dynamic_value(map, DT_FLAGS_1) & DF_1_NOW);
}

// The segment at the object's base, where linkers put the headers and these tables, or NULL.
static inline const Elf64_Phdr *first_segment(const struct link_map *map) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)map->l_addr;
    // Fails where nothing is mapped, as below an object that was linked for a higher address.
    if (hls_system_call(SYS_madvise, map->l_addr, 1, MADV_NORMAL) != 0 ||
        header->e_ident[EI_MAG0] != ELFMAG0 || header->e_phoff != sizeof *header)
        return NULL;
    const Elf64_Phdr *segments = (const Elf64_Phdr *)(header + 1);
    for (int i = 0; i < header->e_phnum; i++)
        if (segments[i].p_type == PT_LOAD)
            return segments[i].p_vaddr == 0 && !(segments[i].p_flags & PF_W) ? &segments[i] : NULL;
    return NULL;
}

static inline void weaken_lazy_functions(const struct link_map *map) {
    const Elf64_Phdr *segment = binds_lazily(map) ? first_segment(map) : NULL;
    if (!segment)
        return;
    size_t size = segment->p_filesz, calls_size = dynamic_value(map, DT_PLTRELSZ);
    size_t calls_start = table_offset(map, DT_JMPREL), symbols_start = table_offset(map, DT_SYMTAB);
    int protection = PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0);
    if (calls_start > size || calls_size > size - calls_start || symbols_start > size ||
        hls_system_call(SYS_mprotect, map->l_addr, size, PROT_READ | PROT_WRITE) != 0)
        return;
    const Elf64_Rela *calls = (const Elf64_Rela *)(map->l_addr + calls_start);
    Elf64_Sym *symbols = (Elf64_Sym *)(map->l_addr + symbols_start);
    for (size_t i = 0; i < calls_size / sizeof *calls; i++) {
        size_t number = ELF64_R_SYM(calls[i].r_info);
        if (ELF64_R_TYPE(calls[i].r_info) == HLS_R_JUMP_SLOT &&
            number < (size - symbols_start) / sizeof *symbols &&
            symbols[number].st_shndx == SHN_UNDEF &&
            ELF64_ST_BIND(symbols[number].st_info) != STB_WEAK)
            hls_weaken(&symbols[number]);
    }
    hls_system_call(SYS_mprotect, map->l_addr, size, protection);
}
