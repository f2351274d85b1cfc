// SPDX-License-Identifier: LGPL-3.0-or-later
// Seats the ranks: evenly over the cores, or as Open MPI's --map-by asks.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/topology/machine.h"
#include "runtime/topology/topology.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// Ranks go to the parts of the machine at `level`, and within a part to successive units.
struct mapping {
    int level;
    int unit_depth;     // Of the cores, or of the hardware threads.
    int ranks_per_part; // From ppr:N. With 0, ranks go round the parts one at a time.
    int units_per_rank; // From PE=N. With 0, a rank is given its whole part.
    bool may_oversubscribe;
};

struct part {
    hwloc_obj_t object;
    int unit_count;
    hwloc_obj_t *units;
};

struct hls_seat *hls_seats;

int hls_level_named(const char *name) {
    static const struct {
        const char *name;
        int scope;
    } levels[] = {
        {"hwthread", HLS_SCOPE_HWTHREAD}, {"core", HLS_SCOPE_CORE},
        {"slot", HLS_SCOPE_CORE},         {"l1cache", HLS_SCOPE_CACHE},
        {"l2cache", HLS_SCOPE_CACHE + 1}, {"l3cache", HLS_SCOPE_CACHE + 2},
        {"socket", HLS_SCOPE_SOCKET},     {"package", HLS_SCOPE_SOCKET},
        {"numa", HLS_SCOPE_NUMA},         {"board", HLS_SCOPE_NODE},
        {"node", HLS_SCOPE_NODE},
    };
    for (size_t i = 0; name && i < sizeof levels / sizeof *levels; i++)
        if (strcasecmp(name, levels[i].name) == 0)
            return levels[i].scope;
    return -1;
}

static hwloc_obj_t first_thread_of(hwloc_obj_t object) {
    while (object->first_child)
        object = object->first_child;
    return object;
}

static void give(struct hls_seat *seat, hwloc_obj_t object) {
    if (!seat->home) {
        seat->home = first_thread_of(object);
        seat->processors = hwloc_bitmap_alloc();
    }
    hwloc_bitmap_or(seat->processors, seat->processors, object->cpuset);
}

static void spread_evenly(void) {
    long cores = hls_core_count();
    for (int index = 0; index < hls_job->node_size; index++) {
        long core = index * cores / hls_job->node_size;
        do
            give(&hls_seats[index], hwloc_get_obj_by_depth(hls_machine, hls_core_depth(), core));
        while (++core < (index + 1) * cores / hls_job->node_size);
    }
}

// Returns -1 unless all of `text` is a positive number.
static int parse_count(const char *text) {
    char *end;
    long count = strtol(text ?: "", &end, 10);
    return count > 0 && count <= INT_MAX && *end == '\0' ? (int)count : -1;
}

static bool parse_modifier(const char *word, struct mapping *mapping) {
    if (strncasecmp(word, "pe=", strlen("pe=")) == 0) {
        mapping->units_per_rank = parse_count(word + strlen("pe="));
        return mapping->units_per_rank > 0;
    }
    if (strcasecmp(word, "nooversubscribe") == 0) {
        mapping->may_oversubscribe = false;
        return true;
    }
    return strcasecmp(word, "oversubscribe") == 0 || strcasecmp(word, "span") == 0;
}

static struct mapping parse_mapping(const char *map_by) {
    struct mapping mapping = {.unit_depth = hls_core_depth(), .may_oversubscribe = true};
    char *rest = strdupa(map_by);
    const char *word = strsep(&rest, ":");
    if (strcasecmp(word, "ppr") == 0) {
        mapping.ranks_per_part = parse_count(strsep(&rest, ":"));
        word = strsep(&rest, ":");
    }
    mapping.level = hls_level_named(word);
    bool valid = mapping.level >= 0 && mapping.ranks_per_part >= 0;
    while (valid && rest)
        valid = parse_modifier(strsep(&rest, ":,"), &mapping);
    if (!valid)
        hls_stop(EXIT_FAILURE,
                 "bad --map-by '%s'; use [ppr:N:]LEVEL[:PE=N], where LEVEL is slot, hwthread, "
                 "core, l1cache, l2cache, l3cache, socket, numa or node",
                 map_by);
    if (mapping.level == HLS_SCOPE_HWTHREAD)
        mapping.unit_depth = hwloc_get_type_depth(hls_machine, HWLOC_OBJ_PU);
    // Going round the units themselves is going through the node's in order.
    bool by_unit = mapping.level == HLS_SCOPE_CORE || mapping.level == HLS_SCOPE_HWTHREAD;
    if (!mapping.ranks_per_part && (by_unit || mapping.level == HLS_SCOPE_NODE)) {
        mapping.level = HLS_SCOPE_NODE;
        mapping.units_per_rank = mapping.units_per_rank ?: 1;
    }
    return mapping;
}

// Returns how many parts there are.
static int find_parts(const struct mapping *mapping, struct part **found) {
    struct part *parts = *found =
        hls_allocate(hwloc_get_nbobjs_by_depth(hls_machine, mapping->unit_depth), sizeof *parts);
    int count = 0;
    hwloc_obj_t unit = NULL;
    while ((unit = hwloc_get_next_obj_by_depth(hls_machine, mapping->unit_depth, unit))) {
        hwloc_obj_t object = hls_part_of(first_thread_of(unit), mapping->level);
        struct part *part = parts;
        while (part < parts + count && part->object != object)
            part++;
        count += part == parts + count;
        part->object = object;
        part->units = hls_resize(part->units, part->unit_count + 1, sizeof(hwloc_obj_t));
        part->units[part->unit_count++] = unit;
    }
    return count;
}

static void free_parts(struct part *parts, int count) {
    for (int i = 0; i < count; i++)
        free(parts[i].units);
    free(parts);
}

static void seat_in_part(struct hls_seat *seat, const struct part *part, long turn, int width) {
    for (int i = 0; i < (width ?: part->unit_count); i++)
        give(seat, part->units[(turn * (width ?: 1) + i) % part->unit_count]);
}

static void map_as_asked(const char *map_by) {
    struct mapping mapping = parse_mapping(map_by);
    int ranks = hls_job->node_size;
    int units = (int)hwloc_get_nbobjs_by_depth(hls_machine, mapping.unit_depth);
    struct part *parts;
    int part_count = find_parts(&mapping, &parts);
    long room = mapping.ranks_per_part ? (long)mapping.ranks_per_part * part_count : INT_MAX;
    long without_sharing = units / (mapping.units_per_rank ?: 1);
    if ((!mapping.may_oversubscribe || without_sharing == 0) && without_sharing < room)
        room = without_sharing;
    if (ranks > room || part_count == 0)
        hls_stop(EXIT_FAILURE, "--map-by %s has room for %ld ranks on this node, not %d", map_by,
                 room, ranks);
    for (int index = 0; index < ranks; index++) {
        int group = mapping.ranks_per_part;
        seat_in_part(&hls_seats[index], &parts[group ? index / group : index % part_count],
                     group ? index % group : index / part_count, mapping.units_per_rank);
    }
    free_parts(parts, part_count);
}

int hls_default_rank_count(const char *map_by) {
    struct mapping mapping = parse_mapping(map_by ?: "core");
    if (!mapping.ranks_per_part)
        return hls_core_count();
    struct part *parts;
    int part_count = find_parts(&mapping, &parts);
    free_parts(parts, part_count);
    return (int)MIN((long)mapping.ranks_per_part * part_count, INT_MAX);
}

void hls_map_ranks(const char *map_by) {
    hls_seats = hls_allocate(hls_job->node_size, sizeof *hls_seats);
    if (map_by)
        map_as_asked(map_by);
    else
        spread_evenly();
}
