// SPDX-License-Identifier: LGPL-3.0-or-later

#include "runtime/job/common.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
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
    struct hls_instance *instances = hls_allocate_common(division->count, sizeof *instances);
    for (int index = 0; index < hls_job->node_size; index++)
        instances[division->numbers[index]].size++;
    for (int number = 0; number < division->count; number++)
        instances[number] = (struct hls_instance){
            .scope = scope,
            .number = number,
            .members = hls_allocate_common(instances[number].size, sizeof(int)),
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
