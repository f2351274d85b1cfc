// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/record/views.h"

#include "runtime/loader/module.h"
#include "runtime/storage/heap.h"
#include "runtime/storage/variables.h"
#include "runtime/topology/machine.h"
#include "runtime/topology/topology.h"

void hls_visit_copies(int index, void (*visit)(const struct hls_copy_view *, void *),
                      void *context) {
    for (const struct hls_module *module = hls_modules; module; module = module->next) {
        uintptr_t start = (uintptr_t)hls_copy_base(module, index);
        if (module->states[index] != HLS_COPY_ABSENT)
            visit(&(struct hls_copy_view){module->path, start, module->size}, context);
    }
}

bool hls_view_variable(const void *address, struct hls_variable_view *view) {
    const struct hls_copy *copy = hls_copy_at(address);
    if (!copy)
        return false;
    const struct hls_record *record = hls_records;
    while ((uintptr_t)copy - (uintptr_t)record->copies >=
           hls_instance_count(record->descriptor->scope) * sizeof *copy)
        record = record->next;
    *view = (struct hls_variable_view){record->descriptor->name, record->place,
                                       (uintptr_t)copy->start, copy->size};
    return true;
}

struct hls_heap *hls_begin_own_blocks(void) {
    return hls_enter_allocator();
}

void hls_end_own_blocks(struct hls_heap *heap) {
    hls_leave_allocator(heap);
}

struct hwloc_obj *hls_home_of(int index) {
    return hls_seats[index].home;
}
