// SPDX-License-Identifier: LGPL-3.0-or-later
// Moves addresses between originals and clones.
#include "runtime/loader/location.h"

#include "runtime/abi.h"
#include "runtime/job/job.h"
#include "runtime/loader/loader.h"
#include "runtime/loader/module.h"
#include "runtime/loader/neutral.h"
#include "runtime/stacks/source.h"

#include <stdlib.h>

const struct hls_module *hls_module_of_clone(const void *address, size_t *offset) {
    for (const struct hls_module *module = hls_modules; module; module = module->next) {
        size_t distance = (uintptr_t)address - (uintptr_t)module->clones;
        if (distance < module->clones_size) {
            *offset = distance % module->span;
            return module;
        }
    }
    return NULL;
}

struct hls_module *hls_module_of_original(const void *address) {
    struct hls_module *module = hls_modules;
    while (module && (uintptr_t)address - module->original->l_addr >= module->size)
        module = module->next;
    return module;
}

bool hls_locate_in_clone(const void *address, struct hls_location *location) {
    const struct hls_module *module = hls_module_of_clone(address, &location->offset);
    location->module = module ? module->path : NULL;
    return module;
}

static inline void *own_function(void *function, bool may_borrow) {
    function = hls_behind_neutral(function);
    size_t offset;
    const struct hls_module *module = hls_module_of_clone(function, &offset);
    int index = hls_current_index();
    if (!module || index == HLS_NO_INDEX)
        return function;
    if (module->states[index] != HLS_CLONE_ABSENT)
        return hls_clone_base(module, index) + offset;
    if (!may_borrow)
        hls_stop(EXIT_FAILURE,
                 "rank %d reached a function of %s (%s), which only another rank has opened; "
                 "call dlopen on every rank, outside 'single'",
                 hls_rank_of(index), module->path, hls_source_line(hls_users_code(NULL)));
    return function;
}

void *hls_own_function(void *function) {
    return own_function(function, false);
}

void *hls_own_or_borrowed_function(void *function) {
    return own_function(function, true);
}

const void *hls_type_for_object(const void *type, const void *object) {
    // A neutral table is in no clone, but the type that it names is in that of its maker.
    const char *whole_type = (*(const char *const *const *)object)[-1];
    size_t offset;
    const struct hls_module *maker = hls_module_of_clone(whole_type, &offset);
    const struct hls_module *module = hls_module_of_clone(type, &offset);
    if (!maker || !module)
        return type;
    int index = (int)(((uintptr_t)whole_type - (uintptr_t)maker->clones) / maker->span);
    return module->states[index] == HLS_CLONE_ABSENT ? type
                                                     : hls_clone_base(module, index) + offset;
}

intptr_t hls_distance_from_original(const void *address) {
    size_t offset;
    const struct hls_module *module = hls_module_of_clone(address, &offset);
    return module ? (intptr_t)((uintptr_t)address - offset - module->original->l_addr) : 0;
}

void *hls_address_in_clone(const void *original, int index) {
    const struct hls_module *module = hls_module_of_original(original);
    if (!module)
        return (void *)original;
    if (module->states[index] == HLS_CLONE_ABSENT)
        return NULL;
    return hls_clone_base(module, index) + ((uintptr_t)original - module->original->l_addr);
}

bool hls_describe_clone(struct dl_phdr_info *object, int index) {
    const struct hls_module *module = hls_module_of_original((void *)object->dlpi_addr);
    if (!module)
        return true;
    object->dlpi_addr = (Elf64_Addr)hls_clone_base(module, index);
    object->dlpi_name = module->path;
    return module->states[index] != HLS_CLONE_ABSENT;
}

void hls_visit_clones(int index, hls_clone_visitor *visit, void *context) {
    for (const struct hls_module *module = hls_modules; module; module = module->next) {
        uintptr_t start = (uintptr_t)hls_clone_base(module, index);
        if (module->states[index] != HLS_CLONE_ABSENT)
            visit(&(struct hls_clone){module->path, start, module->size}, context);
    }
}
