// SPDX-License-Identifier: LGPL-3.0-or-later
// Questions about an object's program headers. Offsets count from its base address.
#pragma once

#include <elf.h>
#include <stddef.h>
#include <sys/param.h>

// The loaded segment that holds `offset`, or NULL.
static inline const Elf64_Phdr *hls_segment_at(const Elf64_Phdr *segments, int count,
                                               size_t offset) {
    for (int i = 0; i < count; i++)
        if (segments[i].p_type == PT_LOAD && offset - segments[i].p_vaddr < segments[i].p_memsz)
            return &segments[i];
    return NULL;
}

// From the start of the first loaded segment to the end of the last.
struct hls_extent {
    size_t start;
    size_t end;
};

static inline struct hls_extent hls_extent_of(const Elf64_Phdr *segments, int count) {
    struct hls_extent extent = {SIZE_MAX, 0};
    for (int i = 0; i < count; i++) {
        if (segments[i].p_type != PT_LOAD)
            continue;
        extent.start = MIN(extent.start, segments[i].p_vaddr);
        extent.end = MAX(extent.end, segments[i].p_vaddr + segments[i].p_memsz);
    }
    return extent;
}
