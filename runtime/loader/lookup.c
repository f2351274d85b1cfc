// SPDX-License-Identifier: LGPL-3.0-or-later
// dlopen and dlsym for a rank. Handles are those of the originals.
#include "runtime/job/job.h"
#include "runtime/loader/dynamic.h"
#include "runtime/loader/image.h"
#include "runtime/loader/loader.h"
#include "runtime/loader/originals.h"

#include <dlfcn.h>
#include <stddef.h>

// In call-x86-64.S.
void *hls_call_from(const void *first, const void *second, const void *third, void *function,
                    const char *code);

// The dynamic linker takes search paths, $ORIGIN and the meaning of RTLD_NEXT from the object that
// calls it, so that has to be the original.
static void *call_as(void *caller, void *function, const void *first, const void *second,
                     const void *third) {
    const struct hls_module *module =
        hls_module_of_original((char *)caller - hls_distance_from_original(caller)) ?: hls_modules;
    const Elf64_Phdr *code = module->segments;
    while (code->p_type != PT_LOAD || !(code->p_flags & PF_X))
        code++;
    return hls_call_from(first, second, third, function,
                         (char *)module->original->l_addr + code->p_vaddr);
}

void *hls_open_library(const char *name, int mode, void *caller) {
    hls_loading_for_rank = true;
    void *handle = call_as(caller, dlopen, name, (void *)(intptr_t)(mode | RTLD_NODELETE), NULL);
    hls_loading_for_rank = false;
    struct hls_module *module = handle && name ? hls_module_for(handle) : NULL;
    if (!module)
        return handle;
    if (mode & RTLD_NOLOAD && module->states[hls_current_index()] == HLS_COPY_ABSENT)
        return NULL;
    hls_image_add(module);
    return handle;
}

void *hls_find_symbol(void *handle, const char *name, const char *version, void *caller) {
    void *address = call_as(caller, version ? (void *)dlvsym : dlsym, handle, name, version);
    struct link_map *object = hls_object_at(address);
    if (!object)
        return address;
    struct hls_module *module = hls_module_for(object);
    if (!module)
        address = hls_replacement_for(name) ?: address;
    else if (module->states[hls_current_index()] == HLS_COPY_ABSENT)
        hls_image_add(module);
    return hls_address_in_copy(address, hls_current_index());
}
