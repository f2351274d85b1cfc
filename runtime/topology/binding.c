// SPDX-License-Identifier: LGPL-3.0-or-later
// Binds the ranks' threads to their seats, or to what Open MPI's --bind-to asks.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/topology/machine.h"
#include "runtime/topology/topology.h"

#include <hwloc/glibc-sched.h>
#include <stdlib.h>
#include <string.h>

static bool binding;

static bool is_qualifier(const char *word) {
    return strcasecmp(word, "overload-allowed") == 0 || strcasecmp(word, "if-supported") == 0;
}

// Returns -1 for `none`.
static int parse_binding(const char *bind_to) {
    char *rest = strdupa(bind_to);
    const char *word = strsep(&rest, ":");
    int level = hls_level_named(word);
    bool valid = level >= 0 || strcasecmp(word, "none") == 0;
    while (valid && rest)
        valid = is_qualifier(strsep(&rest, ":,"));
    if (!valid)
        hls_stop(EXIT_FAILURE,
                 "bad --bind-to '%s'; use none, hwthread, core, l1cache, l2cache, l3cache, "
                 "socket, numa or board",
                 bind_to);
    return level;
}

// A rank keeps the cores that PE=N gave it. Otherwise it gets just the part around its home.
static void bind_to_level(struct hls_seat *seat, int level, bool keep_cores) {
    hwloc_obj_t core = hls_part_of(seat->home, HLS_SCOPE_CORE);
    hwloc_obj_t part = hls_part_of(seat->home, level);
    if (!keep_cores)
        hwloc_bitmap_copy(seat->processors,
                          level == HLS_SCOPE_HWTHREAD ? part->cpuset : core->cpuset);
    hwloc_bitmap_or(seat->processors, seat->processors, part->cpuset);
}

// Ranks that share a core take its hardware threads in turn.
static void take_own_threads(void) {
    unsigned *turns =
        hls_allocate(hwloc_get_nbobjs_by_type(hls_machine, HWLOC_OBJ_PU), sizeof *turns);
    for (int index = 0; index < hls_job->node_size; index++) {
        struct hls_seat *seat = &hls_seats[index];
        hwloc_obj_t core = hls_part_of(seat->home, HLS_SCOPE_CORE);
        if (hwloc_bitmap_isincluded(core->cpuset, seat->processors)) {
            unsigned turn = turns[seat->home->logical_index]++ % hwloc_bitmap_weight(core->cpuset);
            seat->home =
                hwloc_get_obj_inside_cpuset_by_type(hls_machine, core->cpuset, HWLOC_OBJ_PU, turn);
        }
    }
    free(turns);
}

void hls_map_and_bind(const char *bind_to, const char *map_by) {
    int level = bind_to ? parse_binding(bind_to) : -1;
    binding = !bind_to || level >= 0;
    hls_map_ranks(map_by);
    take_own_threads();
    for (int index = 0; level >= 0 && index < hls_job->node_size; index++)
        bind_to_level(&hls_seats[index], level, map_by && strcasestr(map_by, "pe="));
    hls_number_instances();
}

// Ranks that have the same processors are spread evenly over those cores.
static hwloc_obj_t home_among(hwloc_cpuset_t *bindings, int index) {
    int before = 0, alike = 0;
    for (int other = 0; other < hls_job->node_size; other++) {
        bool is_alike = hwloc_bitmap_isequal(bindings[other], bindings[index]);
        alike += is_alike;
        before += is_alike && other < index;
    }
    int threads =
        hwloc_get_nbobjs_inside_cpuset_by_type(hls_machine, bindings[index], HWLOC_OBJ_PU);
    return hwloc_get_obj_inside_cpuset_by_type(hls_machine, bindings[index], HWLOC_OBJ_PU,
                                               before * threads / alike)
               ?: hwloc_get_obj_by_type(hls_machine, HWLOC_OBJ_PU, 0);
}

void hls_seat_ranks(hwloc_cpuset_t *bindings) {
    if (!hwloc_topology_is_thissystem(hls_machine)) {
        hls_map_and_bind(NULL, NULL);
        return;
    }
    hls_seats = hls_allocate(hls_job->node_size, sizeof *hls_seats);
    for (int index = 0; index < hls_job->node_size; index++)
        hls_seats[index] = (struct hls_seat){home_among(bindings, index), bindings[index]};
    hls_number_instances();
}

void hls_bind_thread(int index) {
    if (!binding || !hwloc_topology_is_thissystem(hls_machine))
        return;
    // hwloc_set_cpubind would crash if memory ran out.
    hwloc_const_cpuset_t processors = hls_seats[index].processors;
    size_t size = CPU_ALLOC_SIZE(hwloc_bitmap_last(processors) + 1);
    cpu_set_t *mask = hls_allocate(1, size);
    hwloc_cpuset_to_glibc_sched_affinity(hls_machine, processors, mask, size);
    // Binding only affects speed, so a container that forbids it is no reason to stop.
    sched_setaffinity(0, size, mask);
    free(mask);
}

static char *list_of(hwloc_const_bitmap_t set) {
    size_t size = hwloc_bitmap_list_snprintf(NULL, 0, set) + 1;
    char *list = hls_allocate(size, 1);
    hwloc_bitmap_list_snprintf(list, size, set);
    return list;
}

char *hls_describe_binding(int index) {
    if (!binding)
        return hls_format("not bound");
    hwloc_const_cpuset_t processors = hls_seats[index].processors;
    hwloc_bitmap_t cores = hls_new_set();
    hwloc_obj_t core = NULL;
    while ((core = hwloc_get_next_obj_covering_cpuset_by_depth(hls_machine, processors,
                                                               hls_core_depth(), core)))
        hwloc_bitmap_set(cores, core->logical_index);
    char *core_list = list_of(cores);
    char *processor_list = list_of(processors);
    char *text = hls_format("%s core%s %s (processor%s %s)",
                            hwloc_topology_is_thissystem(hls_machine) ? "bound to"
                                                                      : "not bound, but placed on",
                            hwloc_bitmap_weight(cores) > 1 ? "s" : "", core_list,
                            hwloc_bitmap_weight(processors) > 1 ? "s" : "", processor_list);
    free(processor_list);
    free(core_list);
    hwloc_bitmap_free(cores);
    return text;
}
