// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/rings.h"

#include "runtime/job/memory.h"
#include "tools/collector/domains.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    // With the first page, what kernel.perf_event_mlock_kb allows by default for each processor.
    RING_BYTES = 512 << 10,
    INTEL_MEM_LOADS_AUX = 0x8203,
};

struct ring {
    struct perf_event_mmap_page *control;
    int event;
    int leader;
};

static struct ring *rings;
static int ring_count;

static int open_event(struct perf_event_attr *event, enum subject subject, int processor,
                      int leader) {
    return (int)syscall(SYS_perf_event_open, event, subject, processor, leader,
                        PERF_FLAG_FD_CLOEXEC);
}

static int open_ring(struct ring *ring, struct perf_event_attr *event, enum subject subject,
                     int processor) {
    *ring = (struct ring){MAP_FAILED, open_event(event, subject, processor, -1), -1};
    // From Sapphire Rapids on, the kernel asks in this way for a second event to lead the group.
    if (ring->event < 0 && errno == ENODATA) {
        struct perf_event_attr helper = *event;
        helper.config = INTEL_MEM_LOADS_AUX;
        helper.config1 = 0;
        ring->leader = open_event(&helper, subject, processor, -1);
        ring->event = ring->leader < 0 ? -1 : open_event(event, subject, processor, ring->leader);
    }
    if (ring->event < 0)
        return errno;
    ring->control =
        mmap(NULL, getpagesize() + RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, ring->event, 0);
    if (ring->control != MAP_FAILED)
        return 0;
    return errno == EPERM ? ENOMEM : errno; // Here it means the limit on locked memory.
}

void close_rings(void) {
    for (; ring_count > 0; ring_count--) {
        const struct ring *ring = &rings[ring_count - 1];
        if (ring->control != MAP_FAILED)
            munmap(ring->control, getpagesize() + RING_BYTES);
        close(ring->event);
        close(ring->leader);
    }
    free(rings);
}

int open_rings(struct perf_event_attr event, enum subject subject) {
    event.size = sizeof event;
    event.inherit = subject == OWN_THREADS;
    // Nobody waits to be woken. But without such a count, intel_pmu_hw_config selects large PEBS,
    // which keeps samples in the processor's buffer until that fills or the thread sleeps.
    event.wakeup_events = INT_MAX;
    event.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_ADDR | PERF_SAMPLE_CPU |
                        PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC;
    hwloc_const_cpuset_t processors = hwloc_topology_get_allowed_cpuset(real_machine);
    rings = hls_allocate(hwloc_bitmap_weight(processors), sizeof *rings);
    int error = 0;
    for (int processor = -1; !error && (processor = hwloc_bitmap_next(processors, processor)) >= 0;)
        error = open_ring(&rings[ring_count++], &event, subject, processor);
    if (error)
        close_rings();
    return error;
}

// A sample may wrap around the end.
static void copy_out(const struct perf_event_mmap_page *control, uint64_t position, void *to,
                     size_t size) {
    const char *data = (const char *)control + getpagesize();
    size_t start = position % RING_BYTES, first = MIN(size, RING_BYTES - start);
    memcpy(mempcpy(to, data + start, first), data, size - first);
}

static uint64_t drain(struct perf_event_mmap_page *control,
                      void (*take)(const struct sample *sample)) {
    // Acquire and release: the kernel has written up to the head, and may write up to the tail.
    uint64_t head = __atomic_load_n(&control->data_head, __ATOMIC_ACQUIRE);
    struct perf_event_header header;
    // The kernel tells of a loss only with its next sample, which may never come.
    uint64_t lost = head - control->data_tail + sizeof header + sizeof(struct sample) >= RING_BYTES;
    for (uint64_t tail = control->data_tail; tail < head; tail += header.size) {
        copy_out(control, tail, &header, sizeof header);
        union {
            struct sample sample;
            struct {
                uint64_t id, count;
            } lost;
        } body = {0};
        copy_out(control, tail + sizeof header, &body,
                 MIN(sizeof body, header.size - sizeof header));
        if (header.type == PERF_RECORD_SAMPLE)
            take(&body.sample);
        else if (header.type == PERF_RECORD_LOST)
            lost += body.lost.count;
    }
    __atomic_store_n(&control->data_tail, head, __ATOMIC_RELEASE);
    return lost;
}

uint64_t drain_rings(void (*take)(const struct sample *sample)) {
    uint64_t lost = 0;
    for (int i = 0; i < ring_count; i++)
        lost += drain(rings[i].control, take);
    return lost;
}
