// SPDX-License-Identifier: LGPL-3.0-or-later
// An operation in progress. Each kind embeds this struct first and says in its class how it
// differs. A blocking call keeps the same struct on its stack, so an operation is written once.
#pragma once

#include "mpi-shim/core/list.h"
#include "mpi-shim/object/comm.h"
#include "runtime/job/memory.h"
#include "runtime/sync/wait.h"

// Every member may be NULL.
struct request_class {
    // Polled after request_poll until it returns true, which completes the request. It must not
    // wait, and whoever enables its next step must ring this rank's bell.
    bool (*advance)(MPI_Request request);
    // Present when the request is persistent.
    int (*start)(MPI_Request request);
    int (*cancel)(MPI_Request request);
    // Brings request->status up to date before the user sees it, and returns an error class.
    int (*query)(MPI_Request request);
    // Releases what the kind holds, just before the request is freed.
    int (*destroy)(MPI_Request request);
    // Invokes another error handler than the communicator's.
    int (*raise)(MPI_Request request, int error);
    // Its subject is the pending request.
    hls_explainer *explain;
};

enum request_state {
    REQUEST_INACTIVE,
    REQUEST_PENDING,
    REQUEST_COMPLETE,
};

struct ompi_request_t {
    struct object object;
    uint8_t state;
    bool abandoned; // Freed by the user while pending.
    bool pooled;
    bool is_parked; // It is not polled, until request_unpark.
    const struct request_class *class;
    MPI_Comm comm;     // Retained by request_create; may be NULL.
    MPI_Status status; // Its MPI_ERROR is the outcome.
    struct link polled;
    MPI_Request whole; // NULL, or a request that is parked until this one completes.
};

#define EMPTY_STATUS \
    { .MPI_SOURCE = MPI_ANY_SOURCE, .MPI_TAG = MPI_ANY_TAG }

// Prepares a pending request on the caller's stack. It needs no destruction.
static inline void request_init(MPI_Request request, const struct request_class *class,
                                MPI_Comm comm) {
    request->object = (struct object)NEW_OBJECT(OBJECT_REQUEST);
    request->state = REQUEST_PENDING;
    request->abandoned = false;
    request->is_parked = false;
    request->whole = NULL;
    request->class = class;
    request->comm = comm;
    request->status = (MPI_Status)EMPTY_STATUS;
}

// Small requests are recycled: malloc's own cache holds only seven, and programs keep hundreds.
enum {
    POOLED_BYTES = 256,
    POOL_LIMIT = 1024
};

extern struct request_pool {
    struct link *first;
    int count;
} request_pool __attribute__((visibility("hidden")));

static inline MPI_Request request_allocate(size_t size) {
    if (size > POOLED_BYTES || !request_pool.first)
        return hls_resize(NULL, 1, size > POOLED_BYTES ? size : POOLED_BYTES);
    MPI_Request request = CONTAINER_OF(request_pool.first, struct ompi_request_t, polled);
    request_pool.first = request->polled.next;
    request_pool.count--;
    return request;
}

static inline void request_recycle(MPI_Request request) {
    if (!request->pooled || request_pool.count == POOL_LIMIT) {
        object_free(&request->object);
        return;
    }
    request->polled.next = request_pool.first;
    request_pool.first = &request->polled;
    request_pool.count++;
}

// Allocates a pending request of `size` bytes; those past the common part are not initialised.
static inline void *request_create(const struct request_class *class, size_t size, MPI_Comm comm) {
    MPI_Request request = request_allocate(size);
    request_init(request, class, comm);
    request->pooled = size <= POOLED_BYTES;
    if (comm)
        object_retain(&comm->object);
    return request;
}

// For an operation that was over before it returned.
MPI_Request request_create_complete(MPI_Comm comm);

// Stands for all of those whose status is empty, as in Open MPI.
extern struct ompi_request_t finished_request __attribute__((visibility("hidden")));

static inline int request_destroy(MPI_Request request) {
    if (request == &finished_request)
        return MPI_SUCCESS;
    int error = request->class->destroy ? request->class->destroy(request) : MPI_SUCCESS;
    if (request->comm)
        comm_release(request->comm);
    object_retire(&request->object);
    request_recycle(request);
    return error;
}

// The requests whose `advance` progress() calls, in the order in which they were added.
extern struct polled_requests {
    struct link list;
    int count;
} polled_requests;

void request_poll(MPI_Request request);

// Polls the request again, if it is parked.
void request_unpark(MPI_Request request);

// For an `advance`, which must return false if this is true. The whole is then parked, so that
// any number of them cost nothing while they wait.
static inline bool request_awaits(MPI_Request whole, MPI_Request part) {
    if (part->state != REQUEST_PENDING)
        return false;
    part->whole = whole;
    whole->is_parked = true;
    return true;
}

static inline void request_complete(MPI_Request request) {
    request->state = REQUEST_COMPLETE;
    if (request->whole)
        request_unpark(request->whole);
    if (request->abandoned)
        request_destroy(request);
}

// The subject is a struct request_list, of which it explains the first that is pending.
struct request_list {
    int count;
    const MPI_Request *requests;
};
hls_explainer explain_requests;

// Copies all but MPI_ERROR, which only the calls that complete several requests may write.
static inline void status_copy(MPI_Status *to, const MPI_Status *from) {
    if (to == MPI_STATUS_IGNORE)
        return;
    to->MPI_SOURCE = from->MPI_SOURCE;
    to->MPI_TAG = from->MPI_TAG;
    to->_cancelled = from->_cancelled;
    to->_ucount = from->_ucount; // In bytes.
}
