// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/mpi/persistent.h"

#include "runtime/job/tree.h"
#include "runtime/site/mpi/requests.h"

struct persistent {
    MPI_Request request;
    struct party *party;
    struct exchange *exchange; // NULL if this member's buffers are private.
};

enum {
    MARK_BITS = 6
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;
static _Atomic uint64_t
    marks; // Each in the tree has set a bit, which spares most messages a search.

static uint64_t mark_of(MPI_Request request) {
    return (uint64_t)1 << hash_of_handle((uintptr_t)request, MARK_BITS);
}

static bool may_be_collective(const MPI_Request *request) {
    return marks && request && marks & mark_of(*request);
}

static int compare_requests(const void *left, const void *right) {
    return HLS_COMPARE((uintptr_t) * (const MPI_Request *)left,
                       (uintptr_t) * (const MPI_Request *)right);
}

static struct persistent *find_persistent(const MPI_Request *request) {
    if (!may_be_collective(request))
        return NULL;
    pthread_mutex_lock(&lock);
    struct persistent *found = hls_find(request, &tree, compare_requests);
    pthread_mutex_unlock(&lock);
    return found;
}

static void free_persistent(struct persistent *persistent) {
    if (persistent->exchange)
        free_exchange(persistent->exchange);
    release_party(persistent->party);
    free(persistent);
}

struct persistent *plan_persistent(const struct call *call, const void **input, void **output) {
    struct party *parent = party_of(call->comm);
    if (!parent)
        return NULL;
    await_launches(parent);
    struct persistent *persistent = hls_allocate(1, sizeof *persistent);
    persistent->party = duplicate_party(parent);
    persistent->exchange = plan_exchange(call, persistent->party, input, output);
    return persistent;
}

int keep_persistent(struct persistent *persistent, int error, const MPI_Request *request) {
    if (persistent && error)
        free_persistent(persistent);
    if (!persistent || error)
        return error;
    HLS_OWN_BLOCKS;
    persistent->request = *request;
    pthread_mutex_lock(&lock);
    hls_insert(persistent, &tree, compare_requests);
    marks |= mark_of(*request);
    pthread_mutex_unlock(&lock);
    return MPI_SUCCESS;
}

static launcher launch_persistent;

INTERCEPT_UNLESS(Start, (MPI_Request * request), (request), !may_be_collective(request)) {
    const struct persistent *persistent = find_persistent(request);
    if (persistent && persistent->exchange)
        start_exchange(persistent->exchange);
    else if (persistent)
        enter_collective(persistent->party, NULL);
    if (persistent && !is_ready_for_mpi(persistent->exchange))
        return postpone_exchange(persistent->exchange,
                                 (struct launch){.function = launch_persistent}, request, true);
    int error = real_Start(request);
    if (persistent && persistent->exchange)
        follow_exchange(persistent->exchange, error, *request);
    return error;
}

static int launch_persistent(const struct call *call, const void *input, void *output,
                             MPI_Request *request) {
    (void)call, (void)input, (void)output;
    return real_Start(request);
}

static bool may_any_be_collective(int count, const MPI_Request requests[]) {
    for (int i = 0; requests && i < count; i++)
        if (may_be_collective(&requests[i]))
            return true;
    return false;
}

INTERCEPT_UNLESS(Startall, (int count, MPI_Request requests[]), (count, requests), !marks) {
    if (!may_any_be_collective(count, requests))
        return real_Startall(count, requests);
    int error = MPI_SUCCESS;
    for (int i = 0; i < count && !error; i++)
        error = PMPI_Start(&requests[i]);
    return error;
}

// A program must not free a collective that is active, but one that does gets no harm from us.
INTERCEPT_UNLESS(Request_free, (MPI_Request * request), (request), !may_be_collective(request)) {
    struct persistent *persistent = find_persistent(request);
    if (persistent) {
        await_exchange(*request);
        pthread_mutex_lock(&lock);
        tdelete(persistent, &tree, compare_requests);
        marks = tree ? marks : 0;
        pthread_mutex_unlock(&lock);
        free_persistent(persistent);
    }
    return real_Request_free(request);
}
