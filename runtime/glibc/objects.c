// SPDX-License-Identifier: LGPL-3.0-or-later
// From 2.36 on, glibc answers questions about loaded objects without a lock. Before that, the only
// way is to go through them all.
#include "arch-elf.h"
#include "runtime/glibc/glibc.h"

#include <sys/param.h>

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
    if (search->address < object->dlpi_addr)
        return false;
    uintptr_t start = UINTPTR_MAX, end = 0;
    bool is_holder = false;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD)
            continue;
        start = MIN(start, object->dlpi_addr + segment->p_vaddr);
        end = MAX(end, object->dlpi_addr + segment->p_vaddr + segment->p_memsz);
        is_holder |= search->address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz;
    }
    if (!is_holder)
        return false;
    // The list does not change during the visit.
    struct link_map *map = _r_debug.r_map;
    while (map && map->l_addr != object->dlpi_addr)
        map = map->l_next;
    search->found = (struct dl_find_object){
        .dlfo_map_start = (void *)start, .dlfo_map_end = (void *)end, .dlfo_link_map = map};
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
