// SPDX-License-Identifier: LGPL-3.0-or-later
// Stops a `single` that changes a private variable which the other ranks go on to read. Three
// things must come together, so that scratch variables and lazy set-ups pass:
//
//   - The program's steps show that the statement may write the place.
//   - Its bytes differ after the statement.
//   - The steps show a way from there to a read of the old value.
//
// A place that fails the last test is never looked at again, so most regions soon watch nothing.
#include "runtime/abi.h"
#include "runtime/check/private-blocks.h"
#include "runtime/check/private-state.h"
#include "runtime/clock.h"
#include "runtime/flow/flow.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/mistakes.h"
#include "runtime/job/tree.h"
#include "runtime/registry/shared.h"
#include "runtime/sync/region.h"

#include <pthread.h>
#include <string.h>
#include <sys/param.h>

enum {
    WINDOW = 1 << 16, // The least that is compared of an array of unknown length.
    RUNS_ALWAYS_WATCHED = 4,
    PATIENCE = 200,   // Later runs are watched once this many times the cost has passed.
    CHEAP_BYTES = 128 // Or if there is no more to compare than this.
};

struct watch {
    struct hls_place place;
    const char *name;
    struct private_blocks blocks; // What there is to compare in this run.
    uint64_t digest;
    char *old_bytes; // Of a place that is no larger than WINDOW.
    size_t old_size;
    bool is_judged;
    bool is_read;
};

struct site {
    uint64_t symbol;
    struct hls_effects *effects;
    struct watch *watches;
    size_t watch_count;
    uint64_t runs;
    bool is_cheap;
    int64_t cost; // Of the latest watched run, in nanoseconds.
    int64_t next_watched_run;
};

struct privates {
    struct hls_private *items;
    size_t count;
    size_t capacity;
};

// A rank's knowledge of its own files.
struct watcher {
    HLS_APART pthread_mutex_t lock; // Any thread may load a library. Guards the next three.
    const struct hls_file **files;
    size_t file_count;
    _Atomic bool have_files_changed;

    struct hls_program *program;
    struct privates globals; // Sorted by symbol, as are the locals while they are searched.
    struct privates locals;
    void *sites;
    struct site *latest_site;
    bool is_watching;
};

static struct watcher *watchers;

void hls_private_state_start(void) {
    watchers = hls_allocate_apart(hls_job->node_size, sizeof *watchers);
    for (int index = 0; index < hls_job->node_size; index++)
        pthread_mutex_init(&watchers[index].lock, NULL);
    hls_sequences_start();
}

static struct watcher *own_watcher(void) {
    return watchers && hls_current_index() != HLS_NO_INDEX ? &watchers[hls_current_index()] : NULL;
}

void hls_add_file(const struct hls_file *file) {
    struct watcher *watcher = own_watcher();
    if (!watcher)
        return;
    pthread_mutex_lock(&watcher->lock);
    watcher->files = hls_resize(watcher->files, watcher->file_count + 1, sizeof(void *));
    watcher->files[watcher->file_count++] = file;
    watcher->have_files_changed = true;
    pthread_mutex_unlock(&watcher->lock);
}

void hls_remove_file(const struct hls_file *file) {
    struct watcher *watcher = own_watcher();
    if (!watcher)
        return;
    pthread_mutex_lock(&watcher->lock);
    for (size_t i = watcher->file_count; i-- > 0;) {
        if (watcher->files[i] == file) {
            watcher->files[i] = watcher->files[--watcher->file_count];
            break;
        }
    }
    watcher->have_files_changed = true;
    pthread_mutex_unlock(&watcher->lock);
}

static void add_private(struct privates *list, struct hls_private item) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 1;
        list->items = hls_resize(list->items, list->capacity, sizeof item);
    }
    list->items[list->count++] = item;
}

static int compare_privates(const void *left, const void *right) {
    const struct hls_private *a = left, *b = right;
    return HLS_COMPARE(a->symbol, b->symbol) ?: HLS_COMPARE(a->offset, b->offset);
}

static void sort_privates(struct privates *list) {
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_privates);
}

static const struct hls_private *root_in(const struct privates *list,
                                         const struct hls_place *place) {
    struct hls_private wanted = {.symbol = place->symbol, .offset = place->offsets[0]};
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (compare_privates(&list->items[middle], &wanted) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    const struct hls_private *root = low > 0 ? &list->items[low - 1] : NULL;
    return root && root->symbol == wanted.symbol && wanted.offset - root->offset < root->size
               ? root
               : NULL;
}

// The variable or member in which the place begins, or NULL. Thread-local ones are among the
// locals.
static const struct hls_private *root_of(const struct watcher *watcher,
                                         const struct hls_place *place) {
    return root_in(&watcher->locals, place) ?: root_in(&watcher->globals, place);
}

static void free_watch(struct watch *watch) {
    free(watch->blocks.items);
    free(watch->old_bytes);
}

static void free_site(void *item) {
    struct site *site = item;
    hls_free_effects(site->effects);
    for (size_t i = 0; i < site->watch_count; i++)
        free_watch(&site->watches[i]);
    free(site->watches);
    free(site);
}

static void read_files(struct watcher *watcher) {
    tdestroy(watcher->sites, free_site);
    watcher->sites = watcher->latest_site = NULL;
    hls_free_program(watcher->program);
    watcher->globals.count = 0;
    pthread_mutex_lock(&watcher->lock);
    watcher->have_files_changed = false;
    watcher->program = hls_new_program(watcher->files, watcher->file_count);
    for (size_t file = 0; file < watcher->file_count; file++)
        for (size_t i = 0; i < watcher->files[file]->global_count; i++)
            add_private(&watcher->globals, watcher->files[file]->globals[i]);
    pthread_mutex_unlock(&watcher->lock);
    sort_privates(&watcher->globals);
}

static int compare_sites(const void *left, const void *right) {
    return HLS_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static struct site *new_site(struct watcher *watcher, uint64_t symbol) {
    struct site *site = hls_allocate(1, sizeof *site);
    site->symbol = symbol;
    site->effects = hls_new_effects(watcher->program, symbol);
    const struct hls_place *places;
    size_t count = site->effects ? hls_changed_places(site->effects, &places) : 0;
    site->watches = hls_allocate(count + 1, sizeof *site->watches);
    sort_privates(&watcher->locals);
    for (size_t i = 0; i < count; i++)
        if (root_of(watcher, &places[i]))
            site->watches[site->watch_count++].place = places[i];
    return hls_insert(site, &watcher->sites, compare_sites);
}

static struct site *site_of(struct watcher *watcher, uint64_t symbol) {
    if (!watcher->have_files_changed && watcher->latest_site &&
        watcher->latest_site->symbol == symbol)
        return watcher->latest_site;
    HLS_OWN_BLOCKS;
    if (watcher->have_files_changed || !watcher->program)
        read_files(watcher);
    return hls_find(&symbol, &watcher->sites, compare_sites) ?: new_site(watcher, symbol);
}

// The bytes may be uninitialised, poisoned, or written by another thread.
HLS_UNSANITIZED static uint64_t digest_of(const char *bytes, size_t size) {
    typedef uint64_t word __attribute__((may_alias, aligned(1)));
    uint64_t digest = size;
    for (size_t done = 0; done < size;) {
        bool is_word = size - done >= sizeof(word);
        digest ^= is_word ? *(const word *)(bytes + done) : (uint64_t)bytes[done];
        digest = (digest << 29 | digest >> 35) * 0x9e3779b97f4a7c15u;
        done += is_word ? sizeof(word) : 1;
    }
    return digest;
}

static uint64_t digest_if_mapped(struct piece_cache *cache, uint64_t digest,
                                 struct hls_range block) {
    for (size_t done = 0, size; done < block.size; done += size) {
        size = block.size - done;
        const char *piece = peek_private(cache, (const char *)block.start + done, &size);
        if (!piece)
            break;
        digest = 31 * digest + digest_of(piece, size);
    }
    return digest;
}

static uint64_t digest_now(const struct watch *watch) {
    const struct hls_range *blocks = watch->blocks.items;
    if (watch->place.depth == 1)
        return digest_of((const char *)blocks->start, blocks->size);
    struct piece_cache cache;
    memset(cache.starts, 0, sizeof cache.starts);
    uint64_t digest = 0;
    for (size_t i = 0; i < watch->blocks.count; i++)
        digest = digest_if_mapped(&cache, digest, blocks[i]);
    return digest;
}

// Returns NULL unless the pointers lead to private memory.
static const char *follow_pointers(const struct hls_private *root, const struct hls_place *place,
                                   unsigned depth) {
    const char *address = root->address + place->offsets[0];
    for (unsigned level = 1; level < depth; level++) {
        const char *next;
        if (copy_if_mapped(&next, address, sizeof next) < sizeof next || !next ||
            hls_is_shared(next))
            return NULL;
        address = next + place->offsets[level];
    }
    return address;
}

static size_t size_at(const char *start, const struct hls_private *root,
                      const struct hls_place *place) {
    size_t offset = place->offsets[place->depth - 1];
    if (place->depth == 1)
        return MIN(root->offset + root->size - offset,
                   place->size == HLS_UNKNOWN_SIZE ? SIZE_MAX : place->size);
    if (place->size != HLS_UNKNOWN_SIZE)
        return place->size;
    return MAX(private_block_size(start - offset), offset + WINDOW) - offset;
}

static bool is_read_later(const struct site *site, struct watch *watch) {
    HLS_OWN_BLOCKS;
    if (!watch->is_judged)
        watch->is_read = hls_stale_read(site->effects, &watch->place, HLS_PROBABLY);
    watch->is_judged = true;
    return watch->is_read;
}

// As for digest_of. The accesses are volatile so that they do not become a call of memcpy.
HLS_UNSANITIZED static void copy_unseen(char *to, const volatile char *from, size_t size) {
    for (size_t i = 0; i < size; i++)
        to[i] = from[i];
}

static void keep_old_bytes(struct watch *watch, const char *start, size_t size) {
    if (!watch->old_bytes) {
        HLS_OWN_BLOCKS;
        watch->old_bytes = hls_resize(NULL, MIN(watch->place.size, WINDOW), 1);
    }
    watch->old_size = size;
    if (size <= CHEAP_BYTES && watch->place.depth == 1)
        copy_unseen(watch->old_bytes, start, size);
    else
        watch->old_size = copy_if_mapped(watch->old_bytes, start, size);
}

static void find_bytes(const struct watcher *watcher, const struct site *site,
                       struct watch *watch) {
    const struct hls_place *place = &watch->place;
    const struct hls_private *root = root_of(watcher, place);
    bool is_linked = place->is_vague == HLS_IN_LINKED_BLOCKS;
    const char *start = follow_pointers(root, place, place->depth - is_linked);
    size_t size = start ? size_at(start, root, place) : 0;
    watch->name = root->name;
    watch->blocks.count = watch->old_size = 0;
    // For much data it is cheaper to ask first whether a change would matter.
    if (!start || ((is_linked || size > WINDOW) && !is_read_later(site, watch)))
        return;
    add_private_block(&watch->blocks, start, size);
    if (is_linked)
        add_linked_blocks(&watch->blocks);
    else if (size > sizeof(double) && size <= WINDOW)
        keep_old_bytes(watch, start, size);
}

static bool is_due(struct site *site) {
    return site->runs++ < RUNS_ALWAYS_WATCHED || site->is_cheap || hls_checks == HLS_CHECKS_EXACT ||
           hls_nanoseconds(CLOCK_MONOTONIC_COARSE) >= site->next_watched_run;
}

static void look_before(struct watcher *watcher, struct site *site) {
    site->cost = site->is_cheap ? 0 : -hls_nanoseconds(CLOCK_MONOTONIC);
    sort_privates(&watcher->locals);
    for (size_t i = 0; i < site->watch_count; i++)
        find_bytes(watcher, site, &site->watches[i]);
    // Only now, since finding allocates, and so may change what a dangling pointer leads to.
    for (size_t i = 0; i < site->watch_count; i++)
        if (site->watches[i].blocks.count > 0)
            site->watches[i].digest = digest_now(&site->watches[i]);
    site->cost += site->is_cheap ? 0 : hls_nanoseconds(CLOCK_MONOTONIC);
}

// Halves the range until it comes to a changed byte that another rank loads.
static bool has_stale_byte(const struct site *site, const struct watch *watch,
                           const char *new_bytes, size_t offset, size_t size) {
    struct hls_place part = watch->place;
    part.offsets[part.depth - 1] += offset;
    part.size = size;
    if (memcmp(watch->old_bytes + offset, new_bytes + offset, size) == 0 ||
        !hls_has_stale_load(site->effects, part, HLS_PROBABLY))
        return false;
    return size == 1 || has_stale_byte(site, watch, new_bytes, offset, size / 2) ||
           has_stale_byte(site, watch, new_bytes, offset + size / 2, size - size / 2);
}

static bool is_read_in_part(const struct site *site, const struct watch *watch) {
    if (watch->old_size == 0)
        return false;
    char *new_bytes = hls_resize(NULL, watch->old_size, 1);
    size_t size =
        copy_if_mapped(new_bytes, (const char *)watch->blocks.items->start, watch->old_size);
    bool is_read = has_stale_byte(site, watch, new_bytes, 0, size);
    free(new_bytes);
    return is_read;
}

static void judge(int index, const struct site *site, struct watch *watch) {
    HLS_OWN_BLOCKS;
    if (!is_read_later(site, watch) && !is_read_in_part(site, watch))
        return;
    if (watch->place.depth == 1)
        hls_mistake(index,
                    "changed the private variable '%s' inside 'single' (%s), and the other ranks "
                    "go on to read its old value; make it an HLS variable, or add "
                    "'copyprivate(%s)', or 'local' if only one rank needs it",
                    watch->name, hls_region_site(index), watch->name);
    else
        hls_mistake(index,
                    "changed the private data that '%s' leads to inside 'single' (%s), and the "
                    "other ranks go on to read its old value; make it HLS data, change it outside "
                    "the region, or add 'copyprivate', or 'local' if only one rank needs it",
                    watch->name, hls_region_site(index));
}

static void look_after(int index, struct site *site) {
    size_t kept = 0, bytes = 0;
    for (size_t i = 0; i < site->watch_count; i++) {
        struct watch *watch = &site->watches[i];
        bool is_harmless = watch->is_judged && !watch->is_read;
        if (is_harmless || (watch->blocks.count > 0 && digest_now(watch) != watch->digest)) {
            judge(index, site, watch);
            free_watch(watch);
        } else {
            bytes += watch->place.depth > 1 ? WINDOW : watch->blocks.items->size;
            site->watches[kept++] = *watch;
        }
    }
    site->watch_count = kept;
    site->is_cheap = bytes <= CHEAP_BYTES;
    if (!site->is_cheap) // Looking after costs as much as looking before.
        site->next_watched_run = hls_nanoseconds(CLOCK_MONOTONIC) + 2 * site->cost * PATIENCE;
}

void hls_watch_local(uint64_t symbol, uint64_t offset, uint64_t size, void *address,
                     const char *name) {
    struct watcher *watcher = own_watcher();
    if (watcher && hls_region_is_exclusive(hls_current_index()))
        add_private(&watcher->locals, (struct hls_private){symbol, offset, size, address, name});
}

// A region inside another is covered by the outer one's watch, or by its clause.
void hls_watch_statement(uint64_t single, uint32_t flags) {
    struct watcher *watcher = own_watcher();
    int index = hls_current_index();
    if (!watcher || !hls_region_is_exclusive(index))
        return;
    watcher->is_watching = false;
    if (!(flags & HLS_SINGLE_LOCAL)) {
        hls_sequences_begin(index);
        struct site *site = watcher->latest_site = site_of(watcher, single);
        watcher->is_watching = site->watch_count > 0 && is_due(site);
        if (watcher->is_watching)
            look_before(watcher, site);
    }
    watcher->locals.count = 0;
}

void hls_check_statement(void) {
    struct watcher *watcher = own_watcher();
    int index = hls_current_index();
    if (!watcher || !hls_region_is_exclusive(index))
        return;
    hls_sequences_end(index);
    if (watcher->is_watching)
        look_after(index, watcher->latest_site);
}
