// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/watch.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "tools/collector/log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    // Each watch takes some of the kernel's 65,530 mappings. Small blocks get half of these.
    MOST_WATCHES = 8192,
    FIRST_SMALL_BLOCKS = 8, // Of an object.
    FIRST_BLOCKS = 256,
};

static struct span pages_around(struct span bytes) {
    return (struct span){bytes.start & -HLS_PAGE_SIZE, roundup(bytes.end, HLS_PAGE_SIZE)};
}

static void protect(struct span pages, int protection) {
    if (pages.start < pages.end &&
        mprotect((void *)pages.start, pages.end - pages.start, protection) != 0 &&
        protection & PROT_WRITE)
        hls_stop(EXIT_FAILURE, "--writes cannot open a page: %s; record fewer ranks",
                 strerror(errno));
}

static bool is_wanted(const struct ledger *ledger, const struct object *object, size_t size) {
    bool is_small = size < HLS_PAGE_SIZE;
    return ledger->watches < (is_small ? MOST_WATCHES / 2 : MOST_WATCHES) / hls_job->node_size &&
           !object->entry->is_temporary &&
           object->watched_blocks < (is_small ? FIRST_SMALL_BLOCKS : FIRST_BLOCKS);
}

size_t alignment_for_watch(const struct site *site, size_t size) {
    if (!site->key || !site->has_users_code || hls_current_heap || size == 0 || size > PTRDIFF_MAX)
        return 0;
    struct ledger *ledger = ledger_at(hls_current_index());
    pthread_mutex_lock(&ledger->lock);
    bool is_watched = is_wanted(ledger, heap_object_for(ledger, site, size), size);
    pthread_mutex_unlock(&ledger->lock);
    return is_watched ? HLS_PAGE_SIZE : 0;
}

void watch_block(struct ledger *ledger, struct block *block) {
    struct span *pages = &block->watch.pages;
    *pages = (struct span){roundup(block->start, HLS_PAGE_SIZE),
                           (block->start + usable_size(block)) & -HLS_PAGE_SIZE};
    pages->end = MIN(pages->end, roundup(block->start + block->size, HLS_PAGE_SIZE));
    if (pages->start >= pages->end || !is_wanted(ledger, block->object, block->size)) {
        *pages = (struct span){0};
        return;
    }
    ledger->watches++;
    block->object->watched_blocks++;
    close_all(ledger); // The statement is about to store the pointer.
    protect(*pages, PROT_READ);
}

void watch_image(struct image *image) {
    const struct module *module = image->module;
    struct span bytes = {UINTPTR_MAX, 0};
    for (size_t i = 0; i < module->symbol_count; i++) {
        const struct symbol *symbol = &module->symbols[i];
        if (symbol->is_writable) {
            bytes.start = MIN(bytes.start, image->start + symbol->offset);
            bytes.end = MAX(bytes.end, image->start + symbol->offset + symbol->size);
        }
    }
    image->watch.pages = pages_around(bytes);
    protect(image->watch.pages, PROT_READ);
}

static void end_watch(struct watch *watch) {
    protect(watch->pages, PROT_READ | PROT_WRITE);
    watch->pages = (struct span){0};
}

void unwatch_block(struct ledger *ledger, struct block *block) {
    if (!block->watch.pages.end)
        return;
    end_watch(&block->watch);
    ledger->watches--;
    close_all(ledger); // The next statement often clears the pointer.
}

static void end_blocks_watch(const struct block *block, void *unused) {
    (void)unused;
    end_watch((struct watch *)&block->watch);
}

void unwatch_all(struct ledger *ledger) {
    visit_live_blocks(ledger, end_blocks_watch, NULL);
    for (int i = 0; i < ledger->image_count; i++)
        end_watch(&ledger->images[i].watch);
}

static bool covers(const struct watch *watch, uintptr_t address) {
    return address >= watch->pages.start && address < watch->pages.end;
}

struct watch *watch_at(const struct ledger *ledger, uintptr_t address) {
    for (int i = 0; i < ledger->image_count; i++)
        if (covers(&ledger->images[i].watch, address))
            return &ledger->images[i].watch;
    // The address itself may be in the block's slack.
    struct block *block = block_at(ledger, address & -HLS_PAGE_SIZE);
    return block && block->is_live && covers(&block->watch, address) ? &block->watch : NULL;
}

static struct span pages_in(const struct watch *watch, struct span bytes) {
    return pages_around((struct span){bytes.start, MIN(bytes.end, watch->pages.end)});
}

void open_pages(const struct ledger *ledger, struct span bytes) {
    const struct watch *watch = watch_at(ledger, bytes.start);
    if (watch)
        protect(pages_in(watch, bytes), PROT_READ | PROT_WRITE);
}

void close_pages(const struct ledger *ledger, struct span bytes) {
    const struct watch *watch = watch_at(ledger, bytes.start);
    if (watch && watch->system_calls == 0)
        protect(pages_in(watch, bytes), PROT_READ);
}

void leave_open(struct ledger *ledger, struct span bytes) {
    open_pages(ledger, bytes);
    if (ledger->open_count == ledger->open_room) {
        ledger->open_room = 2 * ledger->open_room + 16;
        ledger->open = hls_resize(ledger->open, ledger->open_room, sizeof *ledger->open);
    }
    if (ledger->open_count == 0 ||
        memcmp(&ledger->open[ledger->open_count - 1], &bytes, sizeof bytes) != 0)
        ledger->open[ledger->open_count++] = bytes;
}

void close_all(struct ledger *ledger) {
    while (ledger->open_count > 0)
        close_pages(ledger, ledger->open[--ledger->open_count]);
}
