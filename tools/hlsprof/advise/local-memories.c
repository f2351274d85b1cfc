// SPDX-License-Identifier: GPL-3.0-or-later
// A memory is all the NUMA nodes that serve one kind. A stream does not wait for latency, because
// the prefetcher runs ahead of it; it waits for its core's share of the bandwidth.
#include "runtime/job/memory.h"
#include "runtime/kinds/memories.h"
#include "runtime/topology/machine.h"
#include "runtime/topology/topology.h"
#include "tools/hlsprof/advise/memories.h"

#include <err.h>
#include <stdlib.h>

enum source {
    FIRMWARE,
    MEASURED,
    ASSUMED,
    SOURCES
};

static const char *const source_names[] = {
    [FIRMWARE] = "the firmware's", [MEASURED] = "measured", [ASSUMED] = "assumed"};

static const struct {
    double bandwidth_per_core, latency;
} assumptions[] = {
    [HLS_KIND_DEFAULT] = {4000, 100},
    [HLS_KIND_HIGH_BW] = {16000, 120},
    [HLS_KIND_LOW_LAT] = {4000, 80},
    [HLS_KIND_LARGE_CAP] = {1000, 300},
};

// A figure by each source, which is 0 unless the source covers all of the memory's parts.
struct figure {
    double by[SOURCES];
};

static void accumulate(double *sum, double part, bool is_first) {
    *sum = part > 0 && (is_first || *sum > 0) ? *sum + part : 0;
}

static int64_t add_up(hwloc_const_nodeset_t numbers, struct figure *bandwidth,
                      struct figure *latency) {
    int64_t pages = 0;
    int count = hwloc_bitmap_weight(numbers), first = hwloc_bitmap_first(numbers);
    for (int number = first; number >= 0; number = hwloc_bitmap_next(numbers, number)) {
        hwloc_obj_t part = hwloc_get_numanode_obj_by_os_index(hls_machine, number);
        const struct hls_memory_facts *facts = hls_facts_of(part);
        const double *measured = facts->measured.figures;
        pages += (int64_t)(part->attr->numanode.local_memory / HLS_PAGE_SIZE);
        accumulate(&bandwidth->by[FIRMWARE], facts->bandwidth, number == first);
        accumulate(&bandwidth->by[MEASURED], measured[HLS_MIXED], number == first);
        accumulate(&latency->by[FIRMWARE], facts->latency / count, number == first);
        accumulate(&latency->by[MEASURED], measured[HLS_LATENCY] / count, number == first);
    }
    return pages;
}

// Figures from different sources cannot be compared.
static enum source common_source(const struct figure *figures, int count) {
    enum source source = FIRMWARE;
    for (int i = 0; i < count;)
        if (figures[i++].by[source] <= 0) {
            source++;
            i = 0;
        }
    return source;
}

void find_memories(struct memories *memories) {
    struct figure bandwidths[HLS_KIND_LARGE_CAP + 1] = {0}, latencies[HLS_KIND_LARGE_CAP + 1] = {0};
    hwloc_nodeset_t numbers = hwloc_bitmap_alloc(), counted = hwloc_bitmap_alloc();
    int count = 0;
    hls_read_calibration();
    for (enum hls_kind kind = HLS_KIND_DEFAULT; kind <= HLS_KIND_LARGE_CAP; kind++) {
        hls_memories_of_kind(hwloc_get_root_obj(hls_machine)->cpuset, kind, numbers);
        hwloc_bitmap_andnot(numbers, numbers, counted);
        hwloc_bitmap_or(counted, counted, numbers);
        if (hwloc_bitmap_iszero(numbers))
            continue;
        int64_t pages = add_up(numbers, &bandwidths[count], &latencies[count]);
        if (pages == 0)
            errx(EXIT_FAILURE, "the topology gives no size for its %s memory; use --memory",
                 hls_kind_name(kind));
        bandwidths[count].by[ASSUMED] = assumptions[kind].bandwidth_per_core * hls_core_count();
        latencies[count].by[ASSUMED] = assumptions[kind].latency;
        memories->list[count++] = (struct memory){hls_kind_name(kind), kind, .pages = pages};
    }
    enum source width = common_source(bandwidths, count), delay = common_source(latencies, count);
    for (int i = 0; i < count; i++) {
        struct memory *memory = &memories->list[i];
        double bytes_per_nanosecond = bandwidths[i].by[width] * (1 << 20) / 1e9;
        memory->load_cost = memory->store_cost = latencies[i].by[delay];
        memory->stream_cost = HLS_CACHE_LINE * hls_core_count() / bytes_per_nanosecond;
    }
    memories->count = count;
    memories->origin = hls_format("nanoseconds, by %s bandwidth and %s latency",
                                  source_names[width], source_names[delay]);
    hwloc_bitmap_free(counted);
    hwloc_bitmap_free(numbers);
}
