// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/topology/instances.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/kinds/nodes.h"
#include "runtime/topology/machine.h"
#include "runtime/topology/topology.h"

#include <stdlib.h>

// How one scope divides the ranks.
static struct division {
    int count;
    int *numbers; // By index.
    struct hls_instance *instances;
} divisions[HLS_SCOPE_HWTHREAD + 1];

static void number_parts(struct division *division, unsigned scope) {
    hwloc_obj_t *parts = hls_allocate(hls_job->node_size, sizeof(hwloc_obj_t));
    for (int index = 0; index < hls_job->node_size; index++) {
        hwloc_obj_t part = hls_part_of(hls_seats[index].home, scope);
        // Backwards, because a rank is mostly beside the one before it.
        int number = division->count - 1;
        while (number >= 0 && parts[number] != part)
            number--;
        if (number < 0)
            number = division->count++;
        parts[number] = part;
        division->numbers[index] = number;
    }
    free(parts);
}

static void list_members(struct division *division, unsigned scope) {
    struct hls_instance *instances = hls_allocate(division->count, sizeof *instances);
    for (int index = 0; index < hls_job->node_size; index++)
        instances[division->numbers[index]].size++;
    for (int number = 0; number < division->count; number++)
        instances[number] = (struct hls_instance){
            .scope = scope,
            .number = number,
            .members = hls_allocate(instances[number].size, sizeof(int)),
        };
    for (int index = 0; index < hls_job->node_size; index++) {
        struct hls_instance *instance = &instances[division->numbers[index]];
        instance->members[instance->size++] = index;
    }
    division->instances = instances;
}

void hls_number_instances(void) {
    for (unsigned scope = 0; scope <= HLS_SCOPE_HWTHREAD; scope++) {
        struct division *division = &divisions[scope];
        *division = (struct division){.numbers = hls_allocate(hls_job->node_size, sizeof(int))};
        number_parts(division, scope);
        list_members(division, scope);
    }
}

int hls_instance_of(int index, unsigned scope) {
    return divisions[scope].numbers[index];
}

int hls_instance_count(unsigned scope) {
    return divisions[scope].count;
}

const struct hls_instance *hls_instance_around(int index, unsigned scope) {
    return &divisions[scope].instances[hls_instance_of(index, scope)];
}

static void find_memory(const struct hls_instance *instance, hwloc_nodeset_t nodes) {
    hwloc_cpuset_t processors = hls_new_set();
    for (int i = 0; i < instance->size; i++)
        hwloc_bitmap_or(processors, processors, hls_seats[instance->members[i]].processors);
    hwloc_obj_t part = hls_part_of(hls_seats[instance->members[0]].home, instance->scope);
    hwloc_obj_t thread = NULL;
    while ((thread = hwloc_get_next_obj_inside_cpuset_by_type(hls_machine, processors, HWLOC_OBJ_PU,
                                                              thread)))
        if (hls_part_of(thread, instance->scope) == part)
            hwloc_bitmap_set(nodes, hls_memory_of(thread)->os_index);
    hwloc_bitmap_free(processors);
}

void hls_place_pages(const struct hls_instance *instance, void *start, size_t size) {
    if (hwloc_get_nbobjs_by_type(hls_machine, HWLOC_OBJ_NUMANODE) == 1 ||
        !hwloc_topology_is_thissystem(hls_machine))
        return;
    hwloc_nodeset_t nodes = hls_new_set();
    find_memory(instance, nodes);
    // Without HWLOC_MEMBIND_STRICT this is a preference, so a full node spills instead of calling
    // the OOM killer. Where the call is forbidden, pages go where they are first touched.
    hwloc_set_area_membind(hls_machine, start, size, nodes,
                           hwloc_bitmap_weight(nodes) > 1 ? HWLOC_MEMBIND_INTERLEAVE
                                                          : HWLOC_MEMBIND_BIND,
                           HWLOC_MEMBIND_BYNODESET);
    hwloc_bitmap_free(nodes);
}
