// SPDX-License-Identifier: GPL-3.0-or-later
// Asks the runtime's own functions, so that what is shown is what hlsrun would do.
#include "runtime/job/job.h"
#include "runtime/kinds/memories.h"
#include "runtime/topology/machine.h"
#include "runtime/topology/topology.h"
#include "tools/hlsinfo/hlsinfo.h"

#include <stdlib.h>

#define JSON_VERSION 1

static const char *const figure_names[HLS_FIGURE_COUNT] = {
    [HLS_READ] = "read",
    [HLS_WRITE] = "write",
    [HLS_MIXED] = "mixed",
    [HLS_STRIDED] = "strided",
    [HLS_RANDOM] = "random",
    [HLS_SAME_EXPRESSION] = "same_expression",
    [HLS_DIFFERENT_EXPRESSIONS] = "different_expressions",
    [HLS_LATENCY] = "latency",
};

// Widest first, on most machines.
static const unsigned scopes[] = {
    HLS_SCOPE_NODE,      HLS_SCOPE_SOCKET,    HLS_SCOPE_NUMA + 4,  HLS_SCOPE_NUMA + 3,
    HLS_SCOPE_NUMA + 2,  HLS_SCOPE_NUMA + 1,  HLS_SCOPE_NUMA,      HLS_SCOPE_LAST_CACHE,
    HLS_SCOPE_CACHE + 4, HLS_SCOPE_CACHE + 3, HLS_SCOPE_CACHE + 2, HLS_SCOPE_CACHE + 1,
    HLS_SCOPE_CACHE,     HLS_SCOPE_CORE,
};

static json_t *list_of(hwloc_const_bitmap_t set) {
    json_t *list = json_array();
    for (int bit = hwloc_bitmap_first(set); bit >= 0; bit = hwloc_bitmap_next(set, bit))
        json_array_append_new(list, json_integer(bit));
    return list;
}

// Leaves out the levels that would only repeat another line.
static bool is_shown(unsigned scope) {
    hwloc_obj_t part = hls_part_of(hls_seats[0].home, scope);
    if (scope > HLS_SCOPE_NUMA)
        return hls_instance_count(scope) > 1;
    if (scope >= HLS_SCOPE_CACHE && scope < HLS_SCOPE_NUMA)
        return hwloc_obj_type_is_dcache(part->type) &&
               part->attr->cache.depth == scope - HLS_SCOPE_CACHE + 1;
    return true;
}

static json_t *describe_scope(unsigned scope) {
    int fewest = hls_job->node_size, most = 0;
    for (int index = 0; index < hls_job->node_size; index++) {
        int size = hls_instance_around(index, scope)->size;
        fewest = size < fewest ? size : fewest;
        most = size > most ? size : most;
    }
    hwloc_obj_t part = hls_part_of(hls_seats[0].home, scope);
    bool is_cache = scope < HLS_SCOPE_NUMA && hwloc_obj_type_is_dcache(part->type);
    return json_pack("{ss si si si so?}", "scope", hls_scope_name(scope), "instances",
                     hls_instance_count(scope), "fewest_ranks", fewest, "most_ranks", most,
                     "cache_bytes",
                     is_cache ? json_integer((json_int_t)part->attr->cache.size) : NULL);
}

static json_t *describe_kinds(hwloc_const_cpuset_t processors) {
    json_t *kinds = json_object();
    hwloc_nodeset_t memories = hwloc_bitmap_alloc();
    for (enum hls_kind kind = HLS_KIND_DEFAULT; kind <= HLS_KIND_LARGE_CAP; kind++)
        json_object_set_new(kinds, hls_kind_name(kind),
                            hls_memories_of_kind(processors, kind, memories) ? list_of(memories)
                                                                             : json_array());
    hwloc_bitmap_free(memories);
    return kinds;
}

static json_t *describe_figure(double from_firmware, double measured) {
    if (from_firmware <= 0 && measured <= 0)
        return json_null();
    return json_pack("{sI ss}", "value", (json_int_t)(from_firmware > 0 ? from_firmware : measured),
                     "source", from_firmware > 0 ? "firmware" : "measured");
}

static json_t *describe_measurement(const struct hls_measurement *measured) {
    if (!measured->group)
        return json_null();
    json_t *result = json_pack("{si}", "group", measured->group);
    for (int figure = 0; figure < HLS_FIGURE_COUNT; figure++)
        json_object_set_new(result, figure_names[figure],
                            json_integer((json_int_t)measured->figures[figure]));
    return result;
}

static json_t *kinds_served_by(hwloc_obj_t memory, json_t *kinds) {
    json_t *served = json_array(), *memories, *number;
    const char *name;
    size_t position;
    json_object_foreach(kinds, name, memories) {
        json_array_foreach(memories, position, number) {
            if (json_integer_value(number) == memory->os_index)
                json_array_append_new(served, json_string(name));
        }
    }
    return served;
}

static json_t *describe_memory(hwloc_obj_t memory, json_t *kinds) {
    const struct hls_memory_facts *facts = hls_facts_of(memory);
    return json_pack(
        "{si so so ss? so? sI so so so}", "node", memory->os_index, "processors",
        list_of(memory->cpuset), "kinds", kinds_served_by(memory, kinds), "user_kind",
        facts->chosen_kind < 0 ? NULL : hls_kind_name(facts->chosen_kind), "subtype",
        json_string(memory->subtype), "bytes", (json_int_t)memory->attr->numanode.local_memory,
        "bandwidth", describe_figure(facts->bandwidth, facts->measured.figures[HLS_MIXED]),
        "latency", describe_figure(facts->latency, facts->measured.figures[HLS_LATENCY]),
        "measured", describe_measurement(&facts->measured));
}

static json_t *describe_rank(int index) {
    json_t *instances = json_object();
    for (size_t i = 0; i < sizeof scopes / sizeof *scopes; i++)
        if (is_shown(scopes[i]))
            json_object_set_new(instances, hls_scope_name(scopes[i]),
                                json_integer(hls_instance_of(index, scopes[i])));
    const struct hls_seat *seat = &hls_seats[index];
    return json_pack("{si so so so}", "rank", index, "processors", list_of(seat->processors),
                     "instances", instances, "kinds", describe_kinds(seat->home->cpuset));
}

json_t *describe_machine(bool with_ranks) {
    json_t *scope_list = json_array(), *memories = json_array();
    for (size_t i = 0; i < sizeof scopes / sizeof *scopes; i++)
        if (is_shown(scopes[i]))
            json_array_append_new(scope_list, describe_scope(scopes[i]));
    json_t *kinds = describe_kinds(hwloc_get_root_obj(hls_machine)->cpuset);
    hwloc_obj_t memory = NULL;
    while ((memory = hwloc_get_next_obj_by_type(hls_machine, HWLOC_OBJ_NUMANODE, memory)))
        json_array_append_new(memories, describe_memory(memory, kinds));
    json_t *ranks = with_ranks ? json_array() : NULL;
    for (int index = 0; ranks && index < hls_job->node_size; index++)
        json_array_append_new(ranks, describe_rank(index));
    return json_pack("{si si si so so so so*}", "version", JSON_VERSION, "cores", hls_core_count(),
                     "rank_count", hls_job->node_size, "scopes", scope_list, "nodes", memories,
                     "kinds", kinds, "ranks", ranks);
}
