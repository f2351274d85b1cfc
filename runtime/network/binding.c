// SPDX-License-Identifier: LGPL-3.0-or-later
// mpirun takes hlsrun for one rank, and binds it to one core, NUMA domain or socket unless it is
// told otherwise. That would leave the rest of the node idle.
#include "runtime/job/settings.h"
#include "runtime/job/starter.h"
#include "runtime/network/nodes.h"

#include <hwloc.h>
#include <hwloc/glibc-sched.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

static bool is_one_object(hwloc_topology_t machine, hwloc_obj_type_t type,
                          hwloc_const_cpuset_t processors) {
    for (hwloc_obj_t part = NULL; (part = hwloc_get_next_obj_by_type(machine, type, part));)
        if (hwloc_bitmap_isequal(part->cpuset, processors))
            return true;
    return false;
}

static bool is_on_one_core_or_domain(const cpu_set_t *available) {
    // hwloc's plugins would bring libraries of their own into the program.
    static const char plugins[] = "HWLOC_PLUGINS_PATH";
    bool are_hidden = !getenv(plugins) && setenv(plugins, "", true) == 0;
    hwloc_topology_t machine;
    bool has_started = hwloc_topology_init(&machine) == 0;
    if (are_hidden)
        unsetenv(plugins);
    if (!has_started)
        return false;
    hwloc_cpuset_t processors = hwloc_bitmap_alloc();
    bool is_on_one = processors && hwloc_topology_load(machine) == 0 &&
                     hwloc_cpuset_from_glibc_sched_affinity(machine, processors, available,
                                                            sizeof *available) == 0 &&
                     hwloc_topology_restrict(machine, processors, 0) == 0 &&
                     hwloc_get_cpubind(machine, processors, HWLOC_CPUBIND_THREAD) == 0 &&
                     (is_one_object(machine, HWLOC_OBJ_PU, processors) ||
                      is_one_object(machine, HWLOC_OBJ_CORE, processors) ||
                      is_one_object(machine, HWLOC_OBJ_NUMANODE, processors));
    hwloc_bitmap_free(processors);
    hwloc_topology_destroy(machine);
    return is_on_one;
}

// Open MPI 4 tells a process why it is bound. 5 does not pass --bind-to on, so only the shape of
// the binding shows that it is the default.
static bool is_bound_by_default(const cpu_set_t *available) {
    if (getenv("OMPI_MCA_hwloc_base_binding_policy") ||
        getenv("PRTE_MCA_hwloc_default_binding_policy"))
        return false;
    if (!getenv("PRTE_LAUNCHED"))
        return getenv("OMPI_MCA_orte_bound_at_launch");
    return is_on_one_core_or_domain(available);
}

void hls_reclaim_node(void) {
    cpu_set_t own, available;
    if (hls_started_processes() > 0 && !getenv(HLS_SETTING_STARTED_AS) &&
        strcmp(getenv("OMPI_COMM_WORLD_LOCAL_SIZE") ?: "", "1") == 0 &&
        sched_getaffinity(0, sizeof own, &own) == 0 &&
        sched_getaffinity(getppid(), sizeof available, &available) == 0 &&
        !CPU_EQUAL(&own, &available) && is_bound_by_default(&available))
        sched_setaffinity(0, sizeof available, &available);
}
