// SPDX-License-Identifier: LGPL-3.0-or-later
// What a parallel loop inside `single` allocates belongs to the instance too. OpenMP's workers
// outlive the regions that they serve, and sleep while their rank enters or leaves a `single`, so
// the rank sets their current heap for them. malloc then needs to test only one variable.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/ranks.h"
#include "runtime/stacks/owners.h"
#include "runtime/storage/heap.h"
#include "runtime/storage/storage.h"

#include <pthread.h>
#include <sys/queue.h>

struct worker {
    struct hls_heap **current_heap;
    LIST_ENTRY(worker) link;
};

// A rank's workers.
struct pool {
    HLS_APART struct hls_heap *_Atomic heap;
    _Atomic bool has_workers; // Spares the ranks without OpenMP the lock.
    pthread_mutex_t lock;
    LIST_HEAD(, worker) workers;
};

__thread bool hls_is_worker;
static __thread struct worker this_worker;
static struct pool *pools;
static pthread_key_t pool_key;

static void leave_pool(void *value) {
    struct pool *pool = value;
    pthread_mutex_lock(&pool->lock);
    LIST_REMOVE(&this_worker, link);
    pthread_mutex_unlock(&pool->lock);
}

void hls_workers_start(void) {
    pools = hls_allocate_apart(hls_job->node_size, sizeof *pools);
    for (int index = 0; index < hls_job->node_size; index++)
        pthread_mutex_init(&pools[index].lock, NULL);
    pthread_key_create(&pool_key, leave_pool);
}

static bool is_in_openmp_library(const void *code) {
    struct hls_location location;
    return hls_location_of(code, &location) && hls_owner_of(location.module) == HLS_OF_OPENMP;
}

void hls_thread_begins(void *(*routine)(void *)) {
    if (!pools || hls_current_index() == HLS_NO_INDEX)
        return;
    struct pool *pool = &pools[hls_current_index()];
    hls_is_worker = is_in_openmp_library(routine);
    // Any thread that a region starts must allocate from its heap, unless all ranks see all memory.
    if (!hls_is_worker && !(pool->heap && hls_ranks_are_processes())) {
        if (pool->heap)
            hls_regions_take_other_memory = true;
        return;
    }
    pthread_setspecific(pool_key, pool);
    this_worker.current_heap = &hls_current_heap;
    pthread_mutex_lock(&pool->lock);
    pool->has_workers = true;
    LIST_INSERT_HEAD(&pool->workers, &this_worker, link);
    hls_current_heap = pool->heap;
    pthread_mutex_unlock(&pool->lock);
}

__attribute__((noinline)) static void switch_workers(struct pool *pool, struct hls_heap *heap) {
    pthread_mutex_lock(&pool->lock);
    for (struct worker *worker = LIST_FIRST(&pool->workers); worker;
         worker = LIST_NEXT(worker, link))
        *worker->current_heap = heap;
    pthread_mutex_unlock(&pool->lock);
}

struct hls_heap *hls_switch_heap(struct hls_heap *heap) {
    struct hls_heap *previous = hls_current_heap;
    hls_current_heap = heap;
    if (hls_current_index() == HLS_NO_INDEX || hls_is_worker)
        return previous;
    struct pool *pool = &pools[hls_current_index()];
    // Relaxed: a worker that matters begins inside a parallel region of this thread's, and
    // OpenMP orders the start and the end of that.
    atomic_store_explicit(&pool->heap, heap, memory_order_relaxed);
    if (atomic_load_explicit(&pool->has_workers, memory_order_relaxed))
        switch_workers(pool, heap);
    return previous;
}
