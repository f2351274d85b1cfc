// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/record/views.h"

#include "runtime/job/job.h"
#include "runtime/kinds/memories.h"
#include "runtime/storage/variables.h"
#include "runtime/topology/machine.h"
#include "runtime/topology/topology.h"

bool hls_view_variable(const void *address, struct hls_variable_view *view) {
    const struct hls_copy *copy = hls_copy_at(address);
    if (!copy)
        return false;
    const struct hls_definition *definition = copy->definition;
    *view = (struct hls_variable_view){definition->descriptor->name, definition->location,
                                       (uintptr_t)copy->start, copy->size};
    return true;
}

void hls_visit_variables(void (*visit)(uintptr_t start)) {
    for (const struct hls_definition *definition = hls_definitions; definition;
         definition = definition->next)
        for (int i = 0; i < hls_instance_count(definition->descriptor->scope); i++)
            if (definition->copies[i].start)
                visit((uintptr_t)definition->copies[i].start);
}

const struct hls_instance *hls_view_instance(const void *address) {
    return hls_extent_at(address)->instance;
}

uint64_t hls_view_shared_bytes(void) {
    return hls_bytes_in_copies();
}

static const char *first_kind_of(hwloc_obj_t memory) {
    hwloc_nodeset_t memories = hls_new_set();
    enum hls_kind kind = HLS_KIND_DEFAULT;
    while (kind <= HLS_KIND_LARGE_CAP &&
           !(hls_memories_of_kind(hwloc_get_root_obj(hls_machine)->cpuset, kind, memories) &&
             hwloc_bitmap_isset(memories, memory->os_index)))
        kind++;
    hwloc_bitmap_free(memories);
    return kind <= HLS_KIND_LARGE_CAP ? hls_kind_name(kind) : NULL;
}

void hls_visit_memories(void (*visit)(const struct hls_memory_view *)) {
    hwloc_obj_t memory = NULL;
    while ((memory = hwloc_get_next_obj_by_type(hls_machine, HWLOC_OBJ_NUMANODE, memory))) {
        struct hls_memory_view view = {(int)memory->os_index, memory->attr->numanode.local_memory,
                                       first_kind_of(memory), HLS_NO_INDEX};
        for (int index = hls_job->node_size - 1; index >= 0; index--)
            if (hwloc_bitmap_isset(hls_seats[index].home->nodeset, memory->os_index))
                view.nearest = index;
        visit(&view);
    }
}

struct hwloc_obj *hls_home_of(int index) {
    return hls_seats[index].home;
}
