// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/placement/sites.h"

#include "runtime/job/ranks.h"
#include "runtime/loader/dynamic.h"
#include "runtime/loader/loader.h"
#include "runtime/placement/blocks.h"
#include "runtime/storage/tree.h"

#include <pthread.h>
#include <string.h>

// Under hlsprof it stands between the program and malloc.
#define COLLECTOR "libhls-collector"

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

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void add_line(struct hls_site *site, struct hls_site_line line) {
    site->lines = hls_resize(site->lines, site->line_count + 1, sizeof line);
    site->lines[site->line_count++] = line;
}

static void take_line(const struct hls_answer *answer, void *site) {
    const char *path = answer->names;
    bool is_header = starts_with(path, "/usr/include/") || strstr(path, "/include/c++/") ||
                     strstr(path, "/lib/gcc/");
    add_line(site, (struct hls_site_line){find_frame(path, answer->number, false), is_header});
}

static void take_shape(const struct hls_answer *answer, void *site) {
    ((struct hls_site *)site)->shape = answer->shape;
}

static bool starts_with_any(const char *text, const char *const *starts) {
    while (*starts && !starts_with(text, *starts))
        starts++;
    return *starts;
}

static bool is_runtime(const char *name) {
    return starts_with_any(name, (const char *[]){"libhls.", "libhls-", NULL}) &&
           !starts_with(name, COLLECTOR);
}

bool hls_is_system_library(const char *name) {
    static const char *const starts[] = {
        "libc.",   "libstdc++.", "libgfortran.", "libgomp.", "libmpi.",
        "libmpi_", "libhls.",    "libhls-",      NULL,
    };
    return starts_with_any(name, starts);
}

// `original` is where the return address would be in the object that the dynamic linker loaded.
static struct hls_site *study(const char *address, const char *original) {
    struct hls_site *site = hls_allocate(1, sizeof *site);
    const struct link_map *object = hls_object_at(original - 1);
    if (!object) {
        add_line(site, (struct hls_site_line){0});
        return site;
    }
    // The return address is past the call, and may be on the next line.
    struct hls_location call;
    if (!hls_location_of(address - 1, &call))
        call = (struct hls_location){object->l_name, (uintptr_t)original - 1 - object->l_addr};
    const char *name = basename(call.module);
    bool is_ours = is_runtime(name);
    site->by_offset =
        find_frame(name, call.offset, true) ?: find_frame(name, call.offset + 1, true);
    hls_inspect(HLS_ABOUT_FRAME, call.module, call.offset, take_shape, site);
    if (!is_ours)
        hls_inspect(HLS_ABOUT_CALL, call.module, call.offset, take_line, site);
    bool is_library = *object->l_name && !is_ours;
    if (site->line_count == 0)
        add_line(site, (struct hls_site_line){.is_optional = is_library});
    for (int i = 0; i < site->line_count; i++)
        site->lines[i].is_optional |= !is_ours && hls_is_system_library(name);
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

// All ranks' copies of a call share the site that is listed under the original's address.
__attribute__((cold, noinline)) static const struct hls_site *meet(const char *address) {
    const char *original = address - hls_distance_from_original(address);
    struct hls_heap *heap = hls_enter_allocator();
    pthread_mutex_lock(&lock);
    const struct hls_site *site =
        find_site(original) ?: add_site(original, study(address, original));
    if (!find_site(address))
        add_site(address, site);
    pthread_mutex_unlock(&lock);
    hls_leave_allocator(heap);
    return site;
}

const struct hls_site *hls_site_at(const void *return_address) {
    return find_site(return_address) ?: meet(return_address);
}
