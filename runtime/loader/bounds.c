// SPDX-License-Identifier: LGPL-3.0-or-later
// The dynamic linker loads many a damaged file, because it skips what it does not need. The loader
// reads more, so it checks that what a file's tables point at lies in the file's segments.
#include "arch.h"
#include "runtime/job/job.h"
#include "runtime/loader/dynamic.h"
#include "runtime/loader/module.h"

#include <sys/param.h>

static const uint64_t address_limit = (uint64_t)1 << (HLS_ADDRESS_BITS - 1);

static bool fits(uint64_t offset, uint64_t size, uint64_t limit) {
    return offset <= limit && size <= limit - offset;
}

void hls_check_segments(const struct hls_module *module, size_t file_size) {
    if ((uintptr_t)module->segments % _Alignof(Elf64_Phdr) != 0)
        hls_refuse_damaged(module->original);
    const Elf64_Phdr *previous = NULL;
    for (int i = 0; i < module->segment_count; i++) {
        const Elf64_Phdr *segment = &module->segments[i];
        if (segment->p_type == PT_TLS && segment->p_filesz > 0)
            hls_original_bytes(module, segment->p_vaddr, segment->p_filesz, PF_R);
        if (segment->p_type != PT_LOAD)
            continue;
        if ((previous && segment->p_vaddr < previous->p_vaddr) ||
            !fits(segment->p_vaddr, segment->p_memsz, address_limit) ||
            segment->p_filesz > segment->p_memsz || !powerof2(segment->p_align) ||
            (segment->p_filesz && !fits(segment->p_offset, segment->p_filesz, file_size)))
            hls_refuse_damaged(module->original);
        previous = segment;
    }
    if (!previous)
        hls_refuse_damaged(module->original);
}

void *hls_original_bytes(const struct hls_module *module, size_t offset, size_t size,
                         Elf64_Word permission) {
    for (int i = 0; i < module->segment_count; i++) {
        const Elf64_Phdr *segment = &module->segments[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & permission &&
            fits(offset - segment->p_vaddr, size, segment->p_memsz))
            return (void *)(module->original->l_addr + offset);
    }
    hls_refuse_damaged(module->original);
}

const void *hls_table_entry(const struct hls_module *module, const void *table, size_t index,
                            size_t size) {
    size_t offset = (uintptr_t)table - module->original->l_addr + index * size;
    if (offset % _Alignof(Elf64_Xword) != 0)
        hls_refuse_damaged(module->original);
    return hls_original_bytes(module, offset, size, PF_R);
}
