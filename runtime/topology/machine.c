// SPDX-License-Identifier: LGPL-3.0-or-later
// Loads the machine, real or described.
#include "runtime/topology/machine.h"

#include "runtime/job/job.h"
#include "runtime/topology/topology.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if HWLOC_API_VERSION >= 0x00020800
#define QUICK_DISCOVERY (HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS | HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING)
#else
#define QUICK_DISCOVERY 0
#endif

hwloc_topology_t hls_machine;
hwloc_const_cpuset_t hls_given_processors;
static int real_processors;

// hwloc's plugins only find devices and parse XML, which it can do without them. Loading them
// takes several times as long as all the rest. But the site's MPI gets only those that we load.
static void create_machine(void) {
    static const char variable[] = "HWLOC_PLUGINS_PATH";
    bool ours = !hls_given_processors && !getenv(variable) && setenv(variable, "", true) == 0;
    if (hwloc_topology_init(&hls_machine) != 0)
        hls_stop(EXIT_FAILURE, "cannot start hwloc: %s", strerror(errno));
    if (ours)
        unsetenv(variable);
    // Each process may be in a control group of its own, and all must see the same machine.
    unsigned long reach = hls_given_processors ? HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED : 0;
    hwloc_topology_set_flags(hls_machine, QUICK_DISCOVERY | reach);
}

static void load_described(const char *description) {
    if (access(description, F_OK) == 0) {
        if (hwloc_topology_set_xml(hls_machine, description) || hwloc_topology_load(hls_machine))
            hls_stop(EXIT_FAILURE,
                     "cannot read the topology '%s' as hwloc XML; make one with 'lstopo FILE.xml'",
                     description);
    } else if (hwloc_topology_set_synthetic(hls_machine, description) ||
               hwloc_topology_load(hls_machine)) {
        hls_stop(EXIT_FAILURE,
                 "the topology '%s' is neither a file nor a description like 'package:2 core:4 "
                 "pu:1'",
                 description);
    }
}

// taskset and batch systems narrow the affinity mask, which hwloc does not heed by itself.
static void keep_to_affinity(void) {
    hwloc_cpuset_t allowed = hwloc_bitmap_alloc();
    if (hls_given_processors || hwloc_get_cpubind(hls_machine, allowed, HWLOC_CPUBIND_THREAD) == 0)
        hwloc_topology_restrict(hls_machine, hls_given_processors ?: allowed, 0);
    hwloc_bitmap_free(allowed);
}

static int count_real_processors(void) {
    if (hwloc_topology_is_thissystem(hls_machine))
        return hwloc_get_nbobjs_by_type(hls_machine, HWLOC_OBJ_PU);
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

void hls_topology_load(const char *description) {
    // hwloc reads these too, but silently takes this machine when they are wrong.
    description = description ?: getenv("HWLOC_SYNTHETIC") ?: getenv("HWLOC_XMLFILE");
    create_machine();
    if (description)
        load_described(description);
    else if (hwloc_topology_load(hls_machine) != 0)
        hls_stop(EXIT_FAILURE, "hwloc cannot examine this machine (%s); give one with --topology",
                 strerror(errno));
    if (hwloc_topology_is_thissystem(hls_machine))
        keep_to_affinity();
    real_processors =
        hls_given_processors ? hwloc_bitmap_weight(hls_given_processors) : count_real_processors();
    hls_find_domains();
}

hwloc_bitmap_t hls_new_set(void) {
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    if (!set)
        hls_stop(EXIT_FAILURE, "out of memory for a set of processors or memory nodes");
    return set;
}

int hls_core_depth(void) {
    int depth = hwloc_get_type_depth(hls_machine, HWLOC_OBJ_CORE);
    return depth >= 0 ? depth : hwloc_get_type_depth(hls_machine, HWLOC_OBJ_PU);
}

int hls_core_count(void) {
    return (int)hwloc_get_nbobjs_by_depth(hls_machine, hls_core_depth());
}

size_t hls_last_cache_size(void) {
    size_t size = 0;
    for (hwloc_obj_t part = hwloc_get_obj_by_type(hls_machine, HWLOC_OBJ_PU, 0); part;
         part = part->parent)
        if (hwloc_obj_type_is_dcache(part->type))
            size = part->attr->cache.size;
    return size;
}

bool hls_oversubscribes(int ranks) {
    return ranks > real_processors;
}
