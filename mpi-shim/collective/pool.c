// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/collective/pool.h"

#include "mpi-shim/collective/spread.h"
#include "runtime/job/memory.h"

#include <stdlib.h>

struct pool {
    _Atomic int readers;
    _Alignas(max_align_t) char data[];
};

void *pool_open(MPI_Comm comm, size_t bytes) {
    const struct team *team = comm->team ?: team_join(comm);
    const struct team *local = team->spread ? team->spread->local.team : team;
    if (local->member > 0)
        return NULL;
    struct pool *pool = hls_resize(NULL, 1, sizeof *pool + bytes);
    atomic_init(&pool->readers, local->size);
    return pool->data;
}

// The others will wait for the first member anyway. Doing so here finds a mistaken call at once.
static bool advance_gather(struct collective *gather) {
    if (!advance_movement(gather) || !has_arrived(gather->team, 0))
        return false;
    read_slot(gather, 0);
    return true;
}

void pool_gather(MPI_Comm comm, const void *own, size_t bytes, void *pool) {
    struct collective gather = {
        .kind = GATHER,
        .comm = comm,
        .advance = advance_gather,
        .input.first = span_of_bytes(own, bytes),
        .input_count = 1,
        .readers = !pool,
        .audience = EACH_NODE,
    };
    if (pool) {
        gather.output = (struct blocks){span_of_bytes(pool, bytes), .step = (ptrdiff_t)bytes};
        gather.sources.count = team_size(comm);
    }
    collective_run(&gather, MPI_SUCCESS);
}

const void *pool_share(MPI_Comm comm, void *pool) {
    struct collective broadcast = broadcast_from_first(comm, &pool, sizeof pool, EACH_NODE);
    collective_run(&broadcast, MPI_SUCCESS);
    return pool;
}

void pool_close(const void *data) {
    struct pool *pool = (struct pool *)((const char *)data - offsetof(struct pool, data));
    hls_show_release(&pool->readers);
    if (--pool->readers > 0)
        return;
    hls_show_acquire(&pool->readers);
    free(pool);
}
