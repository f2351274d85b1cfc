// SPDX-License-Identifier: LGPL-3.0-or-later
// The wait and test calls. Each pair shares a function that blocks when `flag` is NULL.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/p2p/progress.h"
#include "runtime/job/job.h"

// Waits for the condition, or tests it with one round of progress in between.
#define SETTLE(flag, count, requests, condition)                \
    ({                                                          \
        if (!(flag)) {                                          \
            struct request_list list = {count, requests};       \
            WAIT_EXPLAINED(condition, explain_requests, &list); \
        } else if (!(*(flag) = (condition))) {                  \
            progress_or_yield();                                \
            *(flag) = (condition);                              \
        }                                                       \
        !(flag) || *(flag);                                     \
    })

static const MPI_Status empty_status = EMPTY_STATUS;

// MPI_REQUEST_NULL is always inactive.
static int check_requests(int count, const MPI_Request requests[]) {
    if (count < 0)
        return mpi_error(MPI_ERR_ARG, "count %d is negative", count);
    if (count > 0 && !requests)
        return mpi_error(MPI_ERR_REQUEST, "the pointer to the requests is NULL");
    for (int i = 0; i < count; i++)
        if (!object_is(requests[i], OBJECT_REQUEST) && requests[i] != MPI_REQUEST_NULL)
            return mpi_error(MPI_ERR_REQUEST, "request %d is not valid", i);
    return MPI_SUCCESS;
}

static int raise_for(MPI_Request request, int error) {
    return request->class->raise ? request->class->raise(request, error)
                                 : comm_raise(request->comm, error);
}

// Gives the status and outcome of a request that is not pending.
static inline int report(MPI_Request request, MPI_Status *status) {
    if (request->state == REQUEST_INACTIVE) {
        if (status != MPI_STATUS_IGNORE)
            *status = empty_status;
        return MPI_SUCCESS;
    }
    int error = request->class->query ? request->class->query(request) : request->status.MPI_ERROR;
    status_copy(status, &request->status);
    return error;
}

static inline int retire(MPI_Request *handle) {
    MPI_Request request = *handle;
    if (request->state == REQUEST_INACTIVE)
        return MPI_SUCCESS;
    if (request->class->start) {
        request->state = REQUEST_INACTIVE;
        return MPI_SUCCESS;
    }
    *handle = MPI_REQUEST_NULL;
    return request_destroy(request);
}

// The handler runs before the request goes, because that may take its communicator with it.
static inline int finish_one(MPI_Request *handle, MPI_Status *status) {
    int error = report(*handle, status);
    if (error)
        raise_for(*handle, error);
    int late_error = retire(handle);
    return error ?: world_result(late_error);
}

// Finishes `count` requests, chosen by `indices` unless that is NULL. The error handler hears of
// the first that failed, by its own code.
static inline int finish_many(int count, MPI_Request requests[], const int indices[],
                              MPI_Status statuses[]) {
    bool failed = false;
    for (int i = 0; i < count; i++) {
        MPI_Request *handle = &requests[indices ? indices[i] : i];
        MPI_Status *status = statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[i];
        int error = report(*handle, status);
        if (error && !failed)
            raise_for(*handle, error);
        int late_error = retire(handle);
        if (late_error && !error && !failed)
            world_result(late_error);
        failed |= error || late_error;
        if (status != MPI_STATUS_IGNORE)
            status->MPI_ERROR = error ?: late_error;
    }
    return failed ? MPI_ERR_IN_STATUS : MPI_SUCCESS;
}

static inline int complete_one(MPI_Request *request, int *flag, MPI_Status *status) {
    int error = world_result(check_requests(1, request));
    if (error || !SETTLE(flag, 1, request, (*request)->state != REQUEST_PENDING))
        return error;
    return finish_one(request, status);
}

// `*settled` remembers how far earlier calls got.
static bool none_pending(int count, const MPI_Request requests[], int *settled) {
    while (*settled < count && requests[*settled]->state != REQUEST_PENDING)
        ++*settled;
    return *settled == count;
}

// A receiver on the heels of a stream takes away the lines that its sender is writing. So one that
// has caught up, with much still to come, falls behind a little.
static void wait_for_all(int count, MPI_Request requests[]) {
    enum {
        MANY_REQUESTS = 12,
        PAUSES_BEHIND = 8,
    };
    struct request_list list = {count, requests};
    struct hls_wait wait = {self.index, .explain = explain_requests, .subject = &list};
    for (int settled = 0; !none_pending(count, requests, &settled);) {
        progress_or_pause(&wait);
        if (wait.polls == 1 && count - settled >= MANY_REQUESTS && !hls_job->oversubscribed)
            for (int i = 0; i < PAUSES_BEHIND; i++)
                hls_relax_processor();
    }
}

static int complete_all(int count, MPI_Request requests[], int *flag, MPI_Status statuses[]) {
    int settled = 0;
    int error = world_result(check_requests(count, requests));
    if (error)
        return error;
    if (!flag)
        wait_for_all(count, requests);
    else if (!SETTLE(flag, count, requests, none_pending(count, requests, &settled)))
        return MPI_SUCCESS;
    return finish_many(count, requests, NULL, statuses);
}

// Lists up to `limit` complete requests. Returns their number, or MPI_UNDEFINED if none is active.
static int list_complete(int count, const MPI_Request requests[], int indices[], int limit) {
    int found = 0;
    bool active = false;
    for (int i = 0; i < count && found < limit; i++) {
        active |= requests[i]->state != REQUEST_INACTIVE;
        if (requests[i]->state == REQUEST_COMPLETE)
            indices[found++] = i;
    }
    return active ? found : MPI_UNDEFINED;
}

static int complete_any(int count, MPI_Request requests[], int *index, int *flag,
                        MPI_Status *status) {
    int error = world_result(check_requests(count, requests));
    if (error)
        return error;
    *index = MPI_UNDEFINED;
    if (!SETTLE(flag, count, requests, list_complete(count, requests, index, 1) != 0))
        return MPI_SUCCESS;
    return *index == MPI_UNDEFINED ? report(MPI_REQUEST_NULL, status)
                                   : finish_one(&requests[*index], status);
}

static int complete_some(int count, MPI_Request requests[], int *found, int indices[], int *flag,
                         MPI_Status statuses[]) {
    int error = check_requests(count, requests);
    error = world_result(error ?: count > 0 ? check_given(indices) : MPI_SUCCESS);
    if (error)
        return error;
    progress_all(); // Fairness: report every message that has arrived, not only the first.
    (void)SETTLE(flag, count, requests,
                 (*found = list_complete(count, requests, indices, count)) != 0);
    return *found > 0 ? finish_many(*found, requests, indices, statuses) : MPI_SUCCESS;
}

DEFINE_CALL(Wait, request, status) {
    return complete_one(request, NULL, status);
}

DEFINE_CALL(Test, request, flag, status) {
    return complete_one(request, flag, status);
}

DEFINE_CALL(Waitall, count, requests, statuses) {
    return complete_all(count, requests, NULL, statuses);
}

DEFINE_CALL(Testall, count, requests, flag, statuses) {
    return complete_all(count, requests, flag, statuses);
}

DEFINE_CALL(Waitany, count, requests, index, status) {
    return complete_any(count, requests, index, NULL, status);
}

DEFINE_CALL(Testany, count, requests, index, flag, status) {
    return complete_any(count, requests, index, flag, status);
}

DEFINE_CALL(Waitsome, count, requests, found, indices, statuses) {
    return complete_some(count, requests, found, indices, NULL, statuses);
}

DEFINE_CALL(Testsome, count, requests, found, indices, statuses) {
    int flag;
    return complete_some(count, requests, found, indices, &flag, statuses);
}

DEFINE_CALL(Request_get_status, request, flag, status) {
    int error = world_result(check_requests(1, &request));
    if (error || !SETTLE(flag, 1, &request, request->state != REQUEST_PENDING))
        return error;
    error = report(request, status);
    return error ? raise_for(request, error) : MPI_SUCCESS;
}
