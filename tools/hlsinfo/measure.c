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
    struct trial *trial;
    hwloc_obj_t core;
    struct slice slice;
    double start, end;
    size_t bytes;
};

struct trial {
    int count;
    struct worker *workers;
    struct slice whole;
    pthread_barrier_t barrier; // Of the workers and the main thread.
    enum hls_figure figure;    // HLS_FIGURE_COUNT sends them home.
};

static void *work(void *argument) {
    struct worker *worker = argument;
    struct trial *trial = worker->trial;
    hwloc_set_cpubind(hls_machine, worker->core->cpuset, HWLOC_CPUBIND_THREAD);
    for (;;) {
        pthread_barrier_wait(&trial->barrier);
        if (trial->figure == HLS_FIGURE_COUNT)
            return NULL;
        worker->start = hls_seconds(CLOCK_MONOTONIC);
        if (trial->figure != HLS_LATENCY)
            worker->bytes = run_kernel(trial->figure, &worker->slice);
        else if (worker == trial->workers)
            follow_chain(&trial->whole, CHAIN_STEPS);
        worker->end = hls_seconds(CLOCK_MONOTONIC);
        pthread_barrier_wait(&trial->barrier);
    }
}

// Returns MiB/s, or steps per nanosecond.
static double time_pass(struct trial *trial, enum hls_figure figure) {
    trial->figure = figure;
    pthread_barrier_wait(&trial->barrier);
    pthread_barrier_wait(&trial->barrier);
    if (figure == HLS_LATENCY)
        return CHAIN_STEPS / 1e9 / (trial->workers->end - trial->workers->start);
    double start = INFINITY, end = 0, bytes = 0;
    for (struct worker *worker = trial->workers; worker < trial->workers + trial->count; worker++) {
        start = MIN(start, worker->start);
        end = MAX(end, worker->end);
        bytes += (double)worker->bytes;
    }
    return bytes / MEBIBYTE / (end - start);
}

static void choose_cores(struct trial *trial, hwloc_obj_t memory) {
    hwloc_const_cpuset_t near = hwloc_bitmap_iszero(memory->cpuset)
                                    ? hwloc_get_root_obj(hls_machine)->cpuset
                                    : memory->cpuset;
    trial->workers = hls_allocate_apart(hls_core_count(), sizeof *trial->workers);
    hwloc_obj_t core = NULL;
    while ((core = hwloc_get_next_obj_covering_cpuset_by_depth(hls_machine, near, hls_core_depth(),
                                                               core)))
        trial->workers[trial->count++] = (struct worker){.trial = trial, .core = core};
}

static size_t working_set(const struct trial *trial, hwloc_obj_t memory) {
    size_t cached = 0;
    hwloc_obj_t previous = NULL;
    for (int i = 0; i < trial->count; i++) {
        hwloc_obj_t cache = hls_part_of(trial->workers[i].core, HLS_SCOPE_LAST_CACHE);
        if (cache != previous && hwloc_obj_type_is_dcache(cache->type))
            cached += cache->attr->cache.size;
        previous = cache;
    }
    size_t bytes = MAX(CACHE_MULTIPLE * cached, SMALLEST_WORKING_SET);
    if (memory->attr->numanode.local_memory)
        bytes = MIN(bytes, memory->attr->numanode.local_memory / 2);
    if (bytes < 2 * cached)
        warnx("node %u is hardly larger than the caches, which will flatter it", memory->os_index);
    return bytes;
}

// Binding from the start would call the OOM killer on a full memory. So this prefers the memory,
// takes the pages, and then has the kernel move any strays, which can fail cleanly.
static void *allocate_on(hwloc_obj_t memory, size_t bytes) {
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        err(EXIT_FAILURE, "cannot have %s to measure with", hls_size_text(bytes).text);
    madvise(start, bytes, MADV_HUGEPAGE);
    int flags = HWLOC_MEMBIND_BYNODESET;
    hwloc_set_area_membind(hls_machine, start, bytes, memory->nodeset, HWLOC_MEMBIND_BIND, flags);
    run_kernel(HLS_WRITE, &(struct slice){.start = start, .bytes = bytes});
    flags |= HWLOC_MEMBIND_STRICT | HWLOC_MEMBIND_MIGRATE;
    if (hwloc_get_nbobjs_by_type(hls_machine, HWLOC_OBJ_NUMANODE) > 1 &&
        hwloc_set_area_membind(hls_machine, start, bytes, memory->nodeset, HWLOC_MEMBIND_BIND,
                               flags))
        errx(EXIT_FAILURE, "cannot put %s on node %u (%s); measure when the machine is idle",
             hls_size_text(bytes).text, memory->os_index, errno == EIO ? "full" : strerror(errno));
    return start;
}

static void start_trial(struct trial *trial, hwloc_obj_t memory) {
    choose_cores(trial, memory);
    size_t bytes = working_set(trial, memory);
    trial->whole = (struct slice){.start = allocate_on(memory, bytes), .bytes = bytes};
    size_t share = bytes / trial->count / HLS_CACHE_LINE * HLS_CACHE_LINE;
    pthread_barrier_init(&trial->barrier, NULL, trial->count + 1);
    for (int i = 0; i < trial->count; i++) {
        struct worker *worker = &trial->workers[i];
        worker->slice = (struct slice){.start = trial->whole.start + i * share, .bytes = share};
        errno = pthread_create(&worker->thread, NULL, work, worker);
        if (errno)
            err(EXIT_FAILURE, "cannot start a thread for each of %d cores", trial->count);
    }
}

static void end_trial(struct trial *trial) {
    trial->figure = HLS_FIGURE_COUNT;
    pthread_barrier_wait(&trial->barrier);
    for (int i = 0; i < trial->count; i++)
        pthread_join(trial->workers[i].thread, NULL);
    pthread_barrier_destroy(&trial->barrier);
    munmap(trial->whole.start, trial->whole.bytes);
    free(trial->workers);
}

void measure_memory(hwloc_obj_t memory, double figures[HLS_FIGURE_COUNT], void (*advance)(void)) {
    struct trial trial = {0};
    start_trial(&trial, memory);
    for (enum hls_figure figure = 0; figure < HLS_FIGURE_COUNT; figure++) {
        if (figure == HLS_LATENCY)
            lay_chain(&trial.whole);
        double best = 0;
        for (int pass = 0; pass < PASSES; pass++)
            best = fmax(best, time_pass(&trial, figure));
        figures[figure] = ceil(figure == HLS_LATENCY ? 1 / best : best);
        advance();
    }
    end_trial(&trial);
}
