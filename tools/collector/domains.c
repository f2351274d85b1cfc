// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/domains.h"

#include "runtime/job/job.h"

#include <errno.h>
#include <numaif.h>
#include <stdlib.h>
#include <string.h>

hwloc_topology_t real_machine;

void find_domains(void) {
    if (hwloc_topology_init(&real_machine) != 0 || hwloc_topology_load(real_machine) != 0)
        hls_stop(EXIT_FAILURE, "hwloc cannot read the machine: %s", strerror(errno));
}

static hwloc_obj_t object_of(unsigned processor) {
    return hwloc_get_pu_obj_by_os_index(real_machine, processor)
               ?: hwloc_get_root_obj(real_machine);
}

int domain_of(unsigned processor) {
    hwloc_obj_t part = object_of(processor);
    while (part->parent && part->memory_arity == 0)
        part = part->parent;
    return hwloc_bitmap_first((part->memory_first_child ?: part)->nodeset);
}

bool is_remote(const void *address, unsigned processor) {
    int memory = -1;
    return hwloc_get_nbobjs_by_type(real_machine, HWLOC_OBJ_NUMANODE) > 1 &&
           move_pages(0, 1, (void **)&address, NULL, &memory, 0) == 0 && memory >= 0 &&
           !hwloc_bitmap_isset(object_of(processor)->nodeset, memory);
}
