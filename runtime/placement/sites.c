// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/placement/sites.h"

#include "runtime/glibc/glibc.h"
#include "runtime/job/tree.h"
#include "runtime/placement/blocks.h"
#include "runtime/stacks/owners.h"
#include "runtime/stacks/source.h"

#include <pthread.h>
#include <string.h>

struct listing {
    const void *address;
    const struct hls_site *site;
    const struct listing *next;
};

static void *frames;

// A hash table whose chains only grow, at their heads. Only writers lock.
static const struct listing *_Atomic listings[HLS_CALLER_SLOTS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int compare_frames(const void *left, const void *right) {
    const struct hls_frame *a = left;
    const struct hls_frame *b = right;
    return HLS_COMPARE(a->number, b->number) ?: a->is_offset - b->is_offset ?: strcmp(a->file, b->file);
}

const struct hls_frame *hls_intern_frame(const struct hls_frame *frame) {
    return hls_insert((void *)frame, &frames, compare_frames);
}

static const struct hls_frame *find_frame(const char *path, size_t number, bool is_offset) {
    return hls_find(&(struct hls_frame){basename(path), number, is_offset}, &frames,
                    compare_frames);
}

static void add_line(struct hls_site *site, struct hls_site_line line) {
    site->lines = hls_resize(site->lines, site->line_count + 1, sizeof line);
    site->lines[site->line_count++] = line;
}

static void take_line(const struct hls_answer *answer, void *site) {
    const char *path = answer->names;
    bool is_header = hls_is_system_header(path);
    add_line(site, (struct hls_site_line){find_frame(path, answer->number, false), is_header});
}

static void take_shape(const struct hls_answer *answer, void *site) {
    ((struct hls_site *)site)->shape = answer->shape;
}

static struct hls_site *study(struct hls_location call, const struct link_map *object) {
    struct hls_site *site = hls_allocate(1, sizeof *site);
    const char *name = call.module;
    // MPI allocates for its caller, and under hlsprof the collector stands before malloc.
    enum hls_owner owner = hls_owner_of(name);
    bool is_ours = owner & (HLS_OF_RUNTIME | HLS_OF_RANK_LIBC);
    site->by_offset =
        find_frame(name, call.offset, true) ?: find_frame(name, call.offset + 1, true);
    hls_inspect(HLS_ABOUT_FRAME, call.module, call.offset, take_shape, site);
    if (!is_ours)
        hls_inspect(HLS_ABOUT_CALL, call.module, call.offset, take_line, site);
    bool is_library = !is_ours && object && *object->l_name;
    if (site->line_count == 0)
        add_line(site, (struct hls_site_line){.is_optional = is_library});
    for (int i = 0; i < site->line_count; i++)
        site->lines[i].is_optional |= !is_ours && owner != HLS_OF_USER;
    return site;
}

static const struct hls_site *find_site(const void *address) {
    for (const struct listing *listing = listings[hls_slot_of(address)]; listing;
         listing = listing->next)
        if (listing->address == address)
            return listing->site;
    return NULL;
}

static const struct hls_site *add_site(const void *address, const struct hls_site *site) {
    struct listing *listing = hls_allocate(1, sizeof *listing);
    *listing = (struct listing){address, site, listings[hls_slot_of(address)]};
    listings[hls_slot_of(address)] = listing;
    return site;
}

// All ranks' clones of a call share the site that is listed under the original's address.
__attribute__((cold, noinline)) static const struct hls_site *meet(const char *address) {
    const char *original = hls_original_of(address);
    // The return address is past the call, and may be on the next line. An older glibc takes a lock
    // for these two, which another thread may hold while it allocates, so ours comes after.
    struct hls_location call = hls_locate(address - 1);
    const struct link_map *object = hls_object_at(original - 1);
    HLS_OWN_BLOCKS;
    pthread_mutex_lock(&lock);
    const struct hls_site *site = find_site(original) ?: add_site(original, study(call, object));
    if (!find_site(address))
        add_site(address, site);
    pthread_mutex_unlock(&lock);
    return site;
}

const struct hls_site *hls_site_at(const void *return_address) {
    return find_site(return_address) ?: meet(return_address);
}
