// SPDX-License-Identifier: LGPL-3.0-or-later
// From 2.36 on, glibc answers questions about loaded objects without a lock. Before that, the only
// way is to go through them all.
#include "arch-elf.h"
#include "runtime/glibc/glibc.h"
#include "runtime/glibc/segments.h"

#if __GLIBC_PREREQ(2, 36)

bool hls_find_object(const void *address, struct dl_find_object *found) {
    return _dl_find_object((void *)address, found) == 0;
}

int hls_segments_of(const struct link_map *object, const Elf64_Phdr **segments) {
    return dlinfo((void *)object, RTLD_DI_PHDR, segments);
}

#else

struct search {
    uintptr_t address;
    struct dl_find_object found;
    struct dl_phdr_info object;
};

static int take_if_holder(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    struct search *search = context;
    if (!hls_segment_at(object->dlpi_phdr, object->dlpi_phnum, search->address - object->dlpi_addr))
        return false;
    // The list does not change during the visit.
    struct link_map *map = _r_debug.r_map;
    while (map && map->l_addr != object->dlpi_addr)
        map = map->l_next;
    struct hls_extent extent = hls_extent_of(object->dlpi_phdr, object->dlpi_phnum);
    search->found = (struct dl_find_object){
        .dlfo_map_start = (void *)(object->dlpi_addr + extent.start),
        .dlfo_map_end = (void *)(object->dlpi_addr + extent.end),
        .dlfo_link_map = map,
    };
    search->object = *object;
    return map != NULL;
}

static bool search_objects(struct search *search) {
    // By its version, since the preload's stand-in would go through every rank's clones too.
    // The loader calls this before there are threads.
    static typeof(dl_iterate_phdr) *iterate;
    if (!iterate)
        iterate = dlvsym(RTLD_DEFAULT, "dl_iterate_phdr", HLS_FIRST_GLIBC);
    return iterate(take_if_holder, search);
}

bool hls_find_object(const void *address, struct dl_find_object *found) {
    struct search search = {.address = (uintptr_t)address};
    bool is_found = search_objects(&search);
    *found = search.found;
    return is_found;
}

int hls_segments_of(const struct link_map *object, const Elf64_Phdr **segments) {
    struct search search = {.address = (uintptr_t)object->l_ld};
    search_objects(&search);
    *segments = search.object.dlpi_phdr;
    return search.object.dlpi_phnum;
}

#endif
