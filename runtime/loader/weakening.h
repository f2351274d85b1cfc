// SPDX-License-Identifier: LGPL-3.0-or-later
// How the auditor marks an undefined symbol that it has made weak. Nothing else reads its size.
#pragma once

#include <elf.h>
#include <stdbool.h>

static inline void hls_weaken(Elf64_Sym *symbol) {
    symbol->st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol->st_info));
    symbol->st_size = UINT64_MAX;
}

static inline bool hls_was_weakened(const Elf64_Sym *symbol) {
    return symbol->st_size == UINT64_MAX;
}
