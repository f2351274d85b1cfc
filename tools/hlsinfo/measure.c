// SPDX-License-Identifier: GPL-3.0-or-later
// One thread per core runs each loop on its own slice. As in STREAM, a pass lasts from the first
// thread's start to the last one's end, and the best pass counts, since noise only slows.
#include "tools/hlsinfo/measure.h"

#include "runtime/clock.h"
#include "runtime/job/memory.h"
#include "runtime/storage/budget.h"
#include "runtime/topology/machine.h"
#include "runtime/topology/topology.h"
#include "tools/hlsinfo/kernels.h"

#include <err.h>
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#define MEBIBYTE (1 << 20)
#define SMALLEST_WORKING_SET (128 * MEBIBYTE)
#define CACHE_MULTIPLE 8
#define PASSES 5
#define CHAIN_STEPS 400000

struct worker {
    HLS_APART pthread_t thread;
    struct crew *crew;
    hwloc_obj_t core;
    struct slice slice;
    double start, end;
    size_t bytes;
};

struct crew {
    int count;
    struct worker *workers;
    struct slice whole;
    pthread_barrier_t barrier; // Of the workers and the main thread.
    enum hls_figure figure;    // HLS_FIGURE_COUNT sends them home.
};

static void *work(void *argument) {
    struct worker *worker = argument;
    struct crew *crew = worker->crew;
    hwloc_set_cpubind(hls_machine, worker->core->cpuset, HWLOC_CPUBIND_THREAD);
    for (;;) {
        pthread_barrier_wait(&crew->barrier);
        if (crew->figure == HLS_FIGURE_COUNT)
            return NULL;
        worker->start = hls_seconds(CLOCK_MONOTONIC);
        if (crew->figure != HLS_LATENCY)
            worker->bytes = run_kernel(crew->figure, &worker->slice);
        else if (worker == crew->workers)
            follow_chain(&crew->whole, CHAIN_STEPS);
        worker->end = hls_seconds(CLOCK_MONOTONIC);
        pthread_barrier_wait(&crew->barrier);
    }
}

// Returns MiB/s, or steps per nanosecond.
static double time_pass(struct crew *crew, enum hls_figure figure) {
    crew->figure = figure;
    pthread_barrier_wait(&crew->barrier);
    pthread_barrier_wait(&crew->barrier);
    if (figure == HLS_LATENCY)
        return CHAIN_STEPS / 1e9 / (crew->workers->end - crew->workers->start);
    double start = INFINITY, end = 0, bytes = 0;
    for (struct worker *worker = crew->workers; worker < crew->workers + crew->count; worker++) {
        start = MIN(start, worker->start);
        end = MAX(end, worker->end);
        bytes += (double)worker->bytes;
    }
    return bytes / MEBIBYTE / (end - start);
}

static void choose_cores(struct crew *crew, hwloc_obj_t node) {
    hwloc_const_cpuset_t near =
        hwloc_bitmap_iszero(node->cpuset) ? hwloc_get_root_obj(hls_machine)->cpuset : node->cpuset;
    crew->workers = hls_allocate_apart(hls_core_count(), sizeof *crew->workers);
    hwloc_obj_t core = NULL;
    while ((core = hwloc_get_next_obj_covering_cpuset_by_depth(hls_machine, near, hls_core_depth(),
                                                               core)))
        crew->workers[crew->count++] = (struct worker){.crew = crew, .core = core};
}

static size_t working_set(const struct crew *crew, hwloc_obj_t node) {
    size_t cached = 0;
    hwloc_obj_t previous = NULL;
    for (int i = 0; i < crew->count; i++) {
        hwloc_obj_t cache = hls_part_of(crew->workers[i].core, HLS_SCOPE_LAST_CACHE);
        if (cache != previous && hwloc_obj_type_is_dcache(cache->type))
            cached += cache->attr->cache.size;
        previous = cache;
    }
    size_t bytes = MAX(CACHE_MULTIPLE * cached, SMALLEST_WORKING_SET);
    if (node->attr->numanode.local_memory)
        bytes = MIN(bytes, node->attr->numanode.local_memory / 2);
    if (bytes < 2 * cached)
        warnx("node %u is hardly larger than the caches, which will flatter it", node->os_index);
    return bytes;
}

// Binding from the start would call the OOM killer on a full node. So this prefers the node, takes
// the pages, and then has the kernel move any strays, which can fail cleanly.
static void *allocate_on(hwloc_obj_t node, size_t bytes) {
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        err(EXIT_FAILURE, "cannot have %s to measure with", hls_size_text(bytes).text);
    madvise(start, bytes, MADV_HUGEPAGE);
    int flags = HWLOC_MEMBIND_BYNODESET;
    hwloc_set_area_membind(hls_machine, start, bytes, node->nodeset, HWLOC_MEMBIND_BIND, flags);
    run_kernel(HLS_WRITE, &(struct slice){.start = start, .bytes = bytes});
    flags |= HWLOC_MEMBIND_STRICT | HWLOC_MEMBIND_MIGRATE;
    if (hwloc_get_nbobjs_by_type(hls_machine, HWLOC_OBJ_NUMANODE) > 1 &&
        hwloc_set_area_membind(hls_machine, start, bytes, node->nodeset, HWLOC_MEMBIND_BIND, flags))
        errx(EXIT_FAILURE, "cannot put %s on node %u (%s); measure when the machine is idle",
             hls_size_text(bytes).text, node->os_index, errno == EIO ? "full" : strerror(errno));
    return start;
}

static void start_crew(struct crew *crew, hwloc_obj_t node) {
    choose_cores(crew, node);
    size_t bytes = working_set(crew, node);
    crew->whole = (struct slice){.start = allocate_on(node, bytes), .bytes = bytes};
    size_t share = bytes / crew->count / HLS_CACHE_LINE * HLS_CACHE_LINE;
    pthread_barrier_init(&crew->barrier, NULL, crew->count + 1);
    for (int i = 0; i < crew->count; i++) {
        struct worker *worker = &crew->workers[i];
        worker->slice = (struct slice){.start = crew->whole.start + i * share, .bytes = share};
        errno = pthread_create(&worker->thread, NULL, work, worker);
        if (errno)
            err(EXIT_FAILURE, "cannot start a thread for each of %d cores", crew->count);
    }
}

static void dismiss_crew(struct crew *crew) {
    crew->figure = HLS_FIGURE_COUNT;
    pthread_barrier_wait(&crew->barrier);
    for (int i = 0; i < crew->count; i++)
        pthread_join(crew->workers[i].thread, NULL);
    pthread_barrier_destroy(&crew->barrier);
    munmap(crew->whole.start, crew->whole.bytes);
    free(crew->workers);
}

void measure_node(hwloc_obj_t node, double figures[HLS_FIGURE_COUNT], void (*advance)(void)) {
    struct crew crew = {0};
    start_crew(&crew, node);
    for (enum hls_figure figure = 0; figure < HLS_FIGURE_COUNT; figure++) {
        if (figure == HLS_LATENCY)
            lay_chain(&crew.whole);
        double best = 0;
        for (int pass = 0; pass < PASSES; pass++)
            best = fmax(best, time_pass(&crew, figure));
        figures[figure] = ceil(figure == HLS_LATENCY ? 1 / best : best);
        advance();
    }
    dismiss_crew(&crew);
}
