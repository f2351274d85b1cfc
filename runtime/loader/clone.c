// SPDX-License-Identifier: LGPL-3.0-or-later
// Makes one rank's clone of a module. Pages that no relocation touches stay those of the file, so
// code and tables that are never written are in memory once.
#include "runtime/glibc/glibc.h"
#include "runtime/job/job.h"
#include "runtime/loader/module.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

static int protection_of(const Elf64_Phdr *segment) {
    return PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
           (segment->p_flags & PF_X ? PROT_EXEC : 0);
}

static void check_mapped(bool mapped, const struct hls_module *module, int index) {
    if (!mapped)
        hls_stop(EXIT_FAILURE,
                 "cannot map %s for rank %d: %s; use fewer ranks, or --share-lib, or raise "
                 "vm.max_map_count",
                 module->path, hls_rank_of(index), strerror(errno));
}

static void map_segment(const struct hls_module *module, int index, int file,
                        const Elf64_Phdr *segment) {
    char *base = hls_clone_base(module, index);
    size_t page = getpagesize();
    size_t slack = segment->p_vaddr % page;
    size_t start = segment->p_vaddr - slack;
    size_t file_end = segment->p_vaddr + segment->p_filesz;
    size_t zeros_start = segment->p_filesz ? roundup(file_end, page) : start;
    size_t end = segment->p_vaddr + segment->p_memsz;
    if (segment->p_filesz) {
        void *mapping = mmap(base + start, file_end - start, protection_of(segment),
                             MAP_PRIVATE | MAP_FIXED, file, (off_t)(segment->p_offset - slack));
        check_mapped(mapping != MAP_FAILED, module, index);
    }
    // A mapping of its own, and not mprotect, shows automatic sharing that it is anonymous.
    if (end > zeros_start)
        check_mapped(mmap(base + zeros_start, end - zeros_start, protection_of(segment),
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED,
                     module, index);
}

// A process may have only so many mappings, so in a compact clone read-only neighbours become one.
static bool absorb(Elf64_Phdr *segment, const Elf64_Phdr *next) {
    if ((segment->p_flags | next->p_flags) & PF_W || segment->p_filesz != segment->p_memsz ||
        next->p_vaddr - next->p_offset != segment->p_vaddr - segment->p_offset)
        return false;
    segment->p_flags |= next->p_flags;
    segment->p_filesz = next->p_vaddr + next->p_filesz - segment->p_vaddr;
    segment->p_memsz = next->p_vaddr + next->p_memsz - segment->p_vaddr;
    return true;
}

void hls_map_clone(const struct hls_module *module, int index, int file) {
    const Elf64_Phdr *segment = hls_find_segment(module, PT_LOAD);
    Elf64_Phdr pending = *segment;
    while (++segment < module->segments + module->segment_count) {
        if (segment->p_type != PT_LOAD || (module->is_compact && absorb(&pending, segment)))
            continue;
        map_segment(module, index, file, &pending);
        pending = *segment;
    }
    map_segment(module, index, file, &pending);
}

static uintptr_t value_of(const struct hls_fixup *fixup, int index) {
    return fixup->value + (fixup->target ? (uintptr_t)hls_clone_base(fixup->target, index) : 0);
}

// A segment's zeros begin within its last page from the file, unless the next has taken that page.
static void clear_tails(const struct hls_module *module, char *base) {
    size_t page = getpagesize();
    size_t next_start = SIZE_MAX;
    for (int i = module->segment_count - 1; i >= 0; i--) {
        const Elf64_Phdr *segment = &module->segments[i];
        if (segment->p_type != PT_LOAD)
            continue;
        size_t file_end = segment->p_vaddr + segment->p_filesz;
        if (segment->p_flags & PF_W && segment->p_filesz && segment->p_memsz > segment->p_filesz &&
            file_end < next_start)
            memset(base + file_end, 0, roundup(file_end, page) - file_end);
        next_start = segment->p_vaddr / page * page;
    }
}

void hls_relocate_clone(const struct hls_module *module, int index) {
    char *base = hls_clone_base(module, index);
    // This only saves page faults, so it may fail, as it does before Linux 5.14.
    for (size_t i = 0; i < module->relocated_run_count; i++) {
        struct hls_range run = module->relocated_runs[i];
        madvise(base + run.start, run.size, MADV_POPULATE_WRITE);
    }
    clear_tails(module, base);
    for (size_t i = 0; i < module->fixup_count; i++) {
        uintptr_t value = value_of(&module->fixups[i], index);
        memcpy(base + module->fixups[i].offset, &value, sizeof value);
    }
}

void hls_import_variables(const struct hls_module *module, int index) {
    for (size_t i = 0; i < module->import_count; i++) {
        const struct hls_import *import = &module->imports[i];
        memcpy(hls_clone_base(module, index) + import->from.offset,
               (void *)value_of(&import->from, index), import->size);
    }
}

void hls_protect_relocated(const struct hls_module *module, int index) {
    const Elf64_Phdr *segment = hls_find_segment(module, PT_GNU_RELRO);
    if (!segment || module->is_compact)
        return;
    size_t page = getpagesize();
    size_t start = segment->p_vaddr / page * page;
    size_t end = MIN(segment->p_vaddr + segment->p_memsz, module->span) / page * page;
    if (start < end)
        check_mapped(mprotect(hls_clone_base(module, index) + start, end - start, PROT_READ) == 0,
                     module, index);
}

bool hls_enable_clone(const struct hls_module *module, int index, bool enable,
                      const void *address) {
    bool is_in_code = false;
    for (int i = 0; i < module->segment_count; i++) {
        const Elf64_Phdr *segment = &module->segments[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
            continue;
        char *start = hls_clone_base(module, index) + segment->p_vaddr;
        size_t slack = segment->p_vaddr % getpagesize();
        int protection = protection_of(segment) & (enable ? ~0 : ~PROT_EXEC);
        if (mprotect(start - slack, segment->p_memsz + slack, protection) == 0)
            is_in_code |= (uintptr_t)address - (uintptr_t)start < segment->p_memsz;
    }
    return is_in_code;
}
