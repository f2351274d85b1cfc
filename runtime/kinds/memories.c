// SPDX-License-Identifier: LGPL-3.0-or-later
// A kind is not a label on a memory. It is a question that a core asks of its *local* memories,
// those attached to its domain or to anything above that: which of you is widest, quickest,
// largest?
//
// The core's ordinary memory holds every title until another memory clearly beats it, so equal
// memories and noise in the figures make no kind. Two memories are compared by one source, the best
// that covers both: the user's word, the firmware's figures, `hlsinfo --measure`, hwloc's subtype.
#include "runtime/kinds/memories.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/topology/machine.h"
#include "runtime/topology/topology.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLEAR_LEAD 1.1

static const char *const kind_names[] = {
    [HLS_KIND_DEFAULT] = "default",
    [HLS_KIND_HIGH_BW] = "high_bw",
    [HLS_KIND_LOW_LAT] = "low_lat",
    [HLS_KIND_LARGE_CAP] = "large_cap",
};

static struct hls_memory_facts *facts; // By logical index.

const char *hls_kind_name(enum hls_kind kind) {
    return kind_names[kind];
}

int hls_kind_named(const char *name) {
    for (size_t kind = 0; kind < sizeof kind_names / sizeof *kind_names; kind++)
        if (strcasecmp(name, kind_names[kind]) == 0)
            return (int)kind;
    return -1;
}

struct hls_memory_facts *hls_facts_of(hwloc_obj_t memory) {
    return &facts[memory->logical_index];
}

static double firmware_figure(hwloc_obj_t memory, hwloc_memattr_id_t attribute) {
    struct hwloc_location initiator;
    hwloc_uint64_t value;
    if (hwloc_memattr_get_best_initiator(hls_machine, attribute, memory, 0, &initiator, &value) !=
        0)
        return 0;
    return (double)value;
}

static bool read_choice(const char *text) {
    char name[16];
    unsigned first, last;
    int length = 0;
    if (sscanf(text, " %5u - %5u = %15s %n", &first, &last, name, &length) != 3) {
        if (sscanf(text, " %5u = %15s %n", &first, name, &length) != 2)
            return false;
        last = first;
    }
    int kind = hls_kind_named(name);
    if (kind < 0 || text[length] || first > last || last > 99999)
        return false;
    for (unsigned number = first; number <= last; number++) {
        hwloc_obj_t memory = hwloc_get_numanode_obj_by_os_index(hls_machine, number);
        if (memory)
            hls_facts_of(memory)->chosen_kind = kind;
        else if (!hwloc_bitmap_isset(hwloc_topology_get_complete_nodeset(hls_machine), number))
            hls_stop(EXIT_FAILURE,
                     "HLS_NODE_KINDS names node %u, which this machine lacks; unset it, and "
                     "hlsinfo lists the nodes",
                     number);
    }
    return true;
}

static void read_choices(const char *setting) {
    char *rest = strdupa(setting);
    for (const char *text; (text = strsep(&rest, ","));)
        if (text[strspn(text, " \t\r\n")] && !read_choice(text))
            hls_stop(EXIT_FAILURE,
                     "cannot read '%s' in HLS_NODE_KINDS; write it like '2-3=high_bw,4=large_cap', "
                     "with the kinds default, high_bw, low_lat and large_cap",
                     text);
}

static bool has_subtype(hwloc_obj_t memory, const char *subtype) {
    return memory->subtype && strcmp(memory->subtype, subtype) == 0;
}

// Of two tiers, hwloc 2.10 and later take the faster for HBM unless it has memory 0. A control
// group can hide that one, and the slower would then pass for the ordinary memory. The figures
// suffice.
static void forget_blind_guess(hwloc_obj_t memory) {
    if (hwloc_get_numanode_obj_by_os_index(hls_machine, 0) ||
        !hwloc_obj_get_info_by_name(memory, "MemoryTier") ||
        hwloc_obj_get_info_by_name(memory, "DAXType") ||
        !(has_subtype(memory, "HBM") || has_subtype(memory, "DRAM")))
        return;
    free(memory->subtype);
    memory->subtype = NULL;
}

void hls_load_machine(const char *description) {
    hls_topology_load(description);
    int count = hwloc_get_nbobjs_by_type(hls_machine, HWLOC_OBJ_NUMANODE);
    facts = hls_allocate(count, sizeof *facts);
    hwloc_obj_t memory = NULL;
    while ((memory = hwloc_get_next_obj_by_type(hls_machine, HWLOC_OBJ_NUMANODE, memory))) {
        forget_blind_guess(memory);
        *hls_facts_of(memory) = (struct hls_memory_facts){
            .bandwidth = firmware_figure(memory, HWLOC_MEMATTR_ID_BANDWIDTH),
            .latency = firmware_figure(memory, HWLOC_MEMATTR_ID_LATENCY),
            .chosen_kind = -1,
        };
    }
    read_choices(getenv("HLS_NODE_KINDS") ?: "");
    if (count > 1)
        hls_read_calibration();
}

// Goes through the local memories, nearest first, from a domain's memory_first_child.
static hwloc_obj_t next_local(hwloc_obj_t memory) {
    if (memory->next_sibling)
        return memory->next_sibling;
    hwloc_obj_t part = memory->parent->parent;
    while (part && !part->memory_first_child)
        part = part->parent;
    return part ? part->memory_first_child : NULL;
}

static bool is_hbm(hwloc_obj_t memory) {
    return has_subtype(memory, "HBM") || has_subtype(memory, "MCDRAM");
}

static bool is_plain_dram(hwloc_obj_t memory) {
    int chosen = hls_facts_of(memory)->chosen_kind;
    return chosen >= 0 ? chosen == HLS_KIND_DEFAULT
                       : !memory->subtype || has_subtype(memory, "DRAM");
}

static int fitness_as_default(hwloc_obj_t memory) {
    int chosen = hls_facts_of(memory)->chosen_kind;
    if (chosen >= 0)
        return chosen == HLS_KIND_DEFAULT ? 4 : 1;
    if (has_subtype(memory, "GPUMemory"))
        return 0;
    return is_plain_dram(memory) ? 3 : is_hbm(memory) ? 2 : 1;
}

hwloc_obj_t hls_memory_of(hwloc_obj_t thread) {
    hwloc_obj_t best = hls_part_of(thread, HLS_SCOPE_NUMA)->memory_first_child;
    for (hwloc_obj_t memory = best; memory; memory = next_local(memory))
        if (fitness_as_default(memory) > fitness_as_default(best))
            best = memory;
    return best;
}

// Memories that the measurement put in one group differ only by noise.
static bool measured_ahead(hwloc_obj_t memory, hwloc_obj_t rival, enum hls_kind kind) {
    const struct hls_measurement *ours = &hls_facts_of(memory)->measured;
    const struct hls_measurement *theirs = &hls_facts_of(rival)->measured;
    if (ours->group == theirs->group)
        return false;
    if (kind == HLS_KIND_LOW_LAT)
        return ours->figures[HLS_LATENCY] * CLEAR_LEAD < theirs->figures[HLS_LATENCY];
    return ours->figures[HLS_MIXED] > theirs->figures[HLS_MIXED] * CLEAR_LEAD;
}

static bool beats(hwloc_obj_t memory, hwloc_obj_t rival, enum hls_kind kind) {
    const struct hls_memory_facts *ours = hls_facts_of(memory), *theirs = hls_facts_of(rival);
    if (ours->chosen_kind == (int)kind || theirs->chosen_kind == (int)kind)
        return theirs->chosen_kind != (int)kind;
    if (kind == HLS_KIND_LARGE_CAP)
        return (double)memory->attr->numanode.local_memory >
               (double)rival->attr->numanode.local_memory * CLEAR_LEAD;
    if (kind == HLS_KIND_HIGH_BW && ours->bandwidth > 0 && theirs->bandwidth > 0)
        return ours->bandwidth > theirs->bandwidth * CLEAR_LEAD;
    if (kind == HLS_KIND_LOW_LAT && ours->latency > 0 && theirs->latency > 0)
        return ours->latency * CLEAR_LEAD < theirs->latency;
    if (ours->measured.group && theirs->measured.group)
        return measured_ahead(memory, rival, kind);
    return kind == HLS_KIND_HIGH_BW && is_hbm(memory) && !is_hbm(rival);
}

// A GPU's memory is its programs' to fill, and a memory that the user gave a kind has no other.
static bool competes(hwloc_obj_t memory, enum hls_kind kind) {
    int chosen = hls_facts_of(memory)->chosen_kind;
    return chosen >= 0 ? chosen == (int)kind : !has_subtype(memory, "GPUMemory");
}

static void add_memories(hwloc_obj_t thread, enum hls_kind kind, hwloc_nodeset_t memories) {
    hwloc_obj_t nearest = hls_part_of(thread, HLS_SCOPE_NUMA)->memory_first_child;
    hwloc_obj_t ordinary = hls_memory_of(thread), best = ordinary;
    for (hwloc_obj_t memory = nearest; memory && kind != HLS_KIND_DEFAULT;
         memory = next_local(memory))
        if (competes(memory, kind) && beats(memory, best, kind))
            best = memory;
    if (best == ordinary) {
        bool special = !is_plain_dram(best) && competes(best, kind);
        if (special || kind == HLS_KIND_DEFAULT || kind == HLS_KIND_LOW_LAT)
            hwloc_bitmap_set(memories, best->os_index);
        return;
    }
    // A socket may have several equal stacks or cards, each a memory.
    for (hwloc_obj_t memory = best->parent->memory_first_child; memory;
         memory = memory->next_sibling)
        if (memory == best ||
            (competes(memory, kind) && beats(memory, ordinary, kind) && !beats(best, memory, kind)))
            hwloc_bitmap_set(memories, memory->os_index);
}

bool hls_memories_of_kind(hwloc_const_cpuset_t processors, enum hls_kind kind,
                          hwloc_nodeset_t memories) {
    hwloc_bitmap_zero(memories);
    hwloc_obj_t thread = NULL;
    while ((thread = hwloc_get_next_obj_inside_cpuset_by_type(hls_machine, processors, HWLOC_OBJ_PU,
                                                              thread)))
        add_memories(thread, kind, memories);
    bool found = !hwloc_bitmap_iszero(memories);
    if (!found && kind != HLS_KIND_DEFAULT)
        hls_memories_of_kind(processors, HLS_KIND_DEFAULT, memories);
    return found;
}
