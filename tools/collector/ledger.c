// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/ledger.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/ranks.h"
#include "runtime/job/tree.h"
#include "runtime/registry/shared.h"
#include "tools/collector/log.h"
#include "tools/collector/shadow.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/param.h>

// An object is temporary once so many times its largest size has been freed.
enum {
    MOST_TURNOVER = 4
};

struct ledger **ledgers;
bool is_forked;
__thread struct thread_state this_thread;

static void note_fork(void) {
    is_forked = true;
}

void start_ledgers(void) {
    pthread_atfork(NULL, NULL, note_fork);
    ledgers = hls_allocate(hls_job->node_size + 1, sizeof(struct ledger *));
    for (int index = 0; index <= hls_job->node_size; index++) {
        bool is_nodes = index == hls_job->node_size;
        ledgers[index] = hls_allocate_apart(1, sizeof **ledgers);
        *ledgers[index] = (struct ledger){.lock = PTHREAD_MUTEX_INITIALIZER,
                                          .index = is_nodes ? HLS_NO_INDEX : index,
                                          .rank = is_nodes ? RAW_SHARED_RANK : hls_rank_of(index)};
        if (!is_nodes && !request.cache && !request.latency && !request.writes)
            ledgers[index]->shadow = make_shadow();
    }
}

static int compare_objects(const void *left, const void *right) {
    return HLS_COMPARE(((const struct object *)left)->key, ((const struct object *)right)->key);
}

// Blocks that overlap are equal.
static int compare_blocks(const void *left, const void *right) {
    const struct block *a = left, *b = right;
    return (a->start >= b->start + b->size) - (b->start >= a->start + a->size);
}

static struct object *make_object(struct ledger *ledger, uint64_t key) {
    struct object *object = hls_allocate(1, sizeof *object);
    *object = (struct object){.key = key, .next = ledger->objects};
    return ledger->objects = object;
}

static void write_entry(const struct ledger *ledger, struct object *object, enum raw_kind kind,
                        struct raw_stack stack, const char *symbol) {
    struct raw_object entry = {.key = object->key,
                               .rank = ledger->rank,
                               .kind = kind,
                               .is_constant = object->symbol && !object->symbol->is_writable,
                               .copies = 1,
                               .size = object->bytes,
                               .blocks = object->blocks,
                               .stack = stack};
    object->entry = append_entry(RAW_OBJECT, &entry, sizeof entry, symbol ?: "");
}

struct object *object_for(struct ledger *ledger, enum raw_kind kind, const struct site *site,
                          const char *symbol) {
    struct object wanted;
    wanted.key = site->key;
    struct object *found = hls_find(&wanted, &ledger->objects_by_key, compare_objects);
    if (found)
        return found;
    struct object *object = make_object(ledger, site->key);
    write_entry(ledger, object, kind, site->stack, symbol);
    return hls_insert(object, &ledger->objects_by_key, compare_objects);
}

struct object *heap_object_for(struct ledger *ledger, const struct site *site, size_t size) {
    struct object *object =
        hls_find(&(struct object){.key = site->key}, &ledger->objects_by_key, compare_objects);
    if (!object && size < LARGE_BLOCK && ++ledger->call_stacks > RAW_MOST_STACKS) {
        node->has_cut_stacks = true;
        struct site innermost = {site->innermost_key, .stack = {{site->stack.frames[0]}}};
        return object_for(ledger, RAW_HEAP, &innermost, NULL);
    }
    object = object ?: object_for(ledger, RAW_HEAP, site, NULL);
    // What has come and gone here was too small to be this table's earlier versions.
    if (object->entry->is_temporary && size >= LARGE_BLOCK &&
        size > MOST_TURNOVER * object->entry->size) {
        object->entry->is_temporary = object->entry->has_unlisted_blocks = false;
        object->allocations = object->freed_bytes = 0;
        object->freed = (struct raw_contents){0};
    }
    return object;
}

struct raw_object *entry_of(const struct ledger *ledger, struct object *object) {
    if (!object->entry)
        write_entry(ledger, object, RAW_GLOBAL, (struct raw_stack){{object->frame}},
                    object->symbol->name);
    return object->entry;
}

static size_t rise_of(const struct object *object) {
    return object->bytes - MIN(object->bytes, object->bytes_at_moment);
}

static void change_size(struct ledger *ledger, struct object *object, ssize_t bytes) {
    ledger->risen -= rise_of(object);
    object->bytes += bytes;
    ledger->risen += rise_of(object);
    ledger->bytes += bytes;
    ledger->height = MAX(ledger->height, ledger->bytes);
}

size_t count_block(struct ledger *ledger, struct object *object, uintptr_t start, size_t size) {
    change_size(ledger, object, (ssize_t)size);
    object->blocks++;
    object->latest_size = size;
    ledger->epoch += size >= LARGE_BLOCK;
    struct raw_object *entry = object->entry;
    if (!entry)
        return object->allocations++;
    if (entry->blocks == 0)
        entry->born = seconds_in_log();
    entry->died = 0;
    entry->size = MAX(entry->size, object->bytes);
    entry->blocks = MAX(entry->blocks, object->blocks);
    entry->is_temporary |= object->freed_bytes > MOST_TURNOVER * entry->size;
    entry->is_shared |= hls_is_shared((void *)start);
    if (ledger->index == HLS_NO_INDEX)
        entry->copies = entry->kind == RAW_GLOBAL
                            ? object->blocks
                            : howmany(hls_job->node_size, hls_sharer_count((void *)start));
    return object->allocations++;
}

void discount_block(struct ledger *ledger, struct object *object, size_t size) {
    change_size(ledger, object, -(ssize_t)size);
    if (--object->blocks == 0 && object->entry)
        object->entry->died = seconds_in_log();
}

static struct block *block_in(const struct ledger *ledger, struct span bytes) {
    return hls_find(&(struct block){.start = bytes.start, .size = bytes.end - bytes.start},
                    &ledger->blocks_by_address, compare_blocks);
}

static void forget_block(struct ledger *ledger, struct block *block) {
    tdelete(block, &ledger->blocks_by_address, compare_blocks);
    free(block);
}

struct block *live_block_in(struct ledger *ledger, struct span bytes) {
    struct block *block;
    while ((block = block_in(ledger, bytes)) && !block->is_live)
        forget_block(ledger, block);
    return block;
}

// Drops what was known about the same memory. That may seem live, if the C library has freed it.
static struct block *make_block(struct ledger *ledger, uintptr_t start, size_t size) {
    for (struct block *old; (old = block_in(ledger, (struct span){start, start + size}));) {
        if (old->is_live)
            release_block(ledger, old);
        if (old->start == start && old->size >= size)
            return old;
        forget_block(ledger, old);
    }
    struct block *block = hls_allocate(1, sizeof *block);
    *block = (struct block){.start = start, .size = size};
    return hls_insert(block, &ledger->blocks_by_address, compare_blocks);
}

struct block *add_block(struct ledger *ledger, struct object *object, uintptr_t start,
                        size_t size) {
    struct block *block = make_block(ledger, start, size);
    *block = (struct block){start, size, object, count_block(ledger, object, start, size),
                            .is_live = true};
    return block;
}

void release_block(struct ledger *ledger, struct block *block) {
    block->is_live = false;
    discount_block(ledger, block->object, block->size);
}

struct block *block_at(const struct ledger *ledger, uintptr_t address) {
    return block_in(ledger, (struct span){address, address + 1});
}

size_t usable_size(const struct block *block) {
    return is_mapping(block) ? roundup(block->size, HLS_PAGE_SIZE)
                             : malloc_usable_size((void *)block->start);
}

struct image *add_image(struct ledger *ledger, const struct module *module, uintptr_t start) {
    for (int i = 0; i < ledger->image_count; i++)
        if (ledger->images[i].start == start && ledger->images[i].module == module)
            return &ledger->images[i];
    ledger->images = hls_resize(ledger->images, ledger->image_count + 1, sizeof *ledger->images);
    ledger->images[ledger->image_count++] = (struct image){start, .module = module};
    for (size_t i = 0; i < module->symbol_count; i++) {
        const struct symbol *symbol = &module->symbols[i];
        const struct block *alias = block_at(ledger, start + symbol->offset);
        if (alias && alias->is_live)
            continue;
        struct object *object = make_object(ledger, mix(module->identity, symbol->offset));
        object->symbol = symbol;
        object->frame = frame_in(module, symbol->offset);
        add_block(ledger, object, start + symbol->offset, symbol->size);
        if (symbol->size >= RAW_UNIT)
            entry_of(ledger, object);
    }
    return &ledger->images[ledger->image_count - 1];
}

static void add_clone(const struct hls_clone *clone, void *ledger) {
    struct image *image = add_image(ledger, module_named(clone->path), clone->start);
    image->size = clone->size;
    image->is_loaded = true;
}

// Other blocks may have taken the place of its variables.
static void drop_image(struct ledger *ledger, struct image *image) {
    const struct module *module = image->module;
    for (size_t i = 0; i < module->symbol_count; i++) {
        struct block *block = block_at(ledger, image->start + module->symbols[i].offset);
        if (block && block->is_live && block->object->symbol == &module->symbols[i])
            release_block(ledger, block);
    }
    *image = ledger->images[--ledger->image_count];
}

void add_globals(struct ledger *ledger) {
    for (int i = 0; i < ledger->image_count; i++)
        ledger->images[i].is_loaded = !node->is_process; // A clone stays mapped.
    hls_rank_kind->visit_clones(ledger->index, add_clone, ledger);
    for (int i = ledger->image_count - 1; i >= 0; i--)
        if (!ledger->images[i].is_loaded)
            drop_image(ledger, &ledger->images[i]);
}

unsigned slice_shift(size_t size) {
    unsigned shift = __builtin_ctz(RAW_UNIT);
    while ((size - 1) >> shift >= RAW_SLICES)
        shift++;
    return shift;
}

// twalk passes no context.
static __thread struct visit {
    block_visitor *visitor;
    void *context;
} visit;

static void visit_item(const void *item, VISIT order, int depth) {
    (void)depth;
    const struct block *block = *(struct block *const *)item;
    if ((order == postorder || order == leaf) && block->is_live)
        visit.visitor(block, visit.context);
}

void visit_live_blocks(const struct ledger *ledger, block_visitor *visitor, void *context) {
    visit = (struct visit){visitor, context};
    twalk(ledger->blocks_by_address, visit_item);
}
