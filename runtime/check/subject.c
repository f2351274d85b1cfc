// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/subject.h"

#include "runtime/check/blocks.h"
#include "runtime/check/protection.h"
#include "runtime/storage/block-map.h"
#include "runtime/storage/variables.h"

#include <stdio.h>
#include <sys/param.h>

enum {
    // Small blocks are released a page at a time, to keep their neighbours guarded. A table that is
    // made of very many would take a fault and a mapping for each page.
    MOST_LONE_PAGES = 256,
    WINDOW = 256 << 10,
};

static struct range pages_of_small_block(const char *address, const struct hls_object *extent) {
    static _Atomic unsigned lone_pages;
    enum guard guard = guard_at(address);
    bool is_new = guard >= FIRST_SCOPE_GUARD && guard < FIRST_PART_GUARD;
    if (!is_new || lone_pages++ < MOST_LONE_PAGES)
        return pages_around(address, 1);
    char *window = (char *)address - (uintptr_t)address % WINDOW;
    return range_between(MAX(window, extent->start),
                         MIN(window + WINDOW, extent->start + extent->size));
}

struct subject subject_at(const char *address) {
    const struct hls_object *extent = hls_extent_at(address);
    struct subject subject = {LOOSE_BLOCK, extent->instance, .is_block = extent->heap};
    const struct hls_copy *copy = extent->note;
    if (extent->heap) {
        struct hls_block block = {0};
        copy = hls_find_block(address, &block) ? block.root : NULL;
        subject.site = block.site;
        subject.pages = hls_block_owns_pages(block.size) ? pages_around(block.start, block.size)
                                                         : pages_around(address, 1);
    } else {
        copy = copy ?: hls_copy_at(address);
        subject.pages = pages_around(copy ? copy->start : address, copy ? copy->size : 1);
    }
    if (copy) {
        subject.variable = copy->definition->descriptor;
        subject.kind = hls_is_concurrent(subject.variable) ? CONCURRENT_DATA : SINGLE_DATA;
    }
    if (extent->heap && subject.kind == CONCURRENT_DATA &&
        subject.pages.end == pages_around(subject.pages.start, 1).end)
        subject.pages = pages_of_small_block(address, extent);
    return subject;
}

struct subject_text describe_subject(const struct subject *subject) {
    struct subject_text description;
    snprintf(description.text, sizeof description.text, "%s'%s'",
             subject->is_block ? "a heap block of " : "", subject->variable->name);
    return description;
}
