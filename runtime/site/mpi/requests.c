// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/mpi/requests.h"

#include <stdlib.h>

struct deferred {
    struct exchange *exchange;
    MPI_Request inner;
    MPI_Request outer;
    int has_ended; // The inner request.
    int error;
    struct deferred *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct deferred *_Atomic pending;

static int describe_end(void *deferred, MPI_Status *status) {
    PMPI_Status_set_cancelled(status, false);
    PMPI_Status_set_elements(status, MPI_BYTE, 0);
    return ((struct deferred *)deferred)->error;
}

static int release(void *deferred) {
    free(deferred);
    return MPI_SUCCESS;
}

// A collective cannot be cancelled.
static int ignore_cancel(void *deferred, int is_complete) {
    (void)deferred, (void)is_complete;
    return MPI_SUCCESS;
}

int defer_exchange(struct exchange *exchange, int error, MPI_Request *request) {
    if (!exchange || error)
        return finish_exchange(exchange, error);
    struct deferred *deferred = hls_allocate(1, sizeof *deferred);
    *deferred = (struct deferred){exchange, .inner = *request};
    error = PMPI_Grequest_start(describe_end, release, ignore_cancel, deferred, &deferred->outer);
    *request = deferred->outer;
    pthread_mutex_lock(&lock);
    deferred->next = pending;
    pending = deferred;
    pthread_mutex_unlock(&lock);
    return error;
}

#define TEST(Name, parameters, arguments)                     \
    INTERCEPT_UNLESS(Name, parameters, arguments, !pending) { \
        advance_exchanges();                                  \
        return real_##Name arguments;                         \
    }

TEST(Test, (MPI_Request * request, int *is_done, MPI_Status *status), (request, is_done, status))
TEST(Testall, (int count, MPI_Request requests[], int *is_done, MPI_Status *statuses),
     (count, requests, is_done, statuses))
TEST(Testany, (int count, MPI_Request requests[], int *which, int *is_done, MPI_Status *status),
     (count, requests, which, is_done, status))
TEST(Testsome, (int count, MPI_Request requests[], int *done, int which[], MPI_Status *statuses),
     (count, requests, done, which, statuses))
TEST(Request_get_status, (MPI_Request request, int *is_done, MPI_Status *status),
     (request, is_done, status))

void advance_exchanges(void) {
    if (!pending || pthread_mutex_trylock(&lock) != 0)
        return;
    struct deferred *first = pending;
    for (struct deferred **link = &first, *each; (each = *link);) {
        if (!each->has_ended)
            each->error = real_Test(&each->inner, &each->has_ended, MPI_STATUS_IGNORE);
        if ((each->has_ended |= each->error) && try_to_finish(each->exchange, each->error)) {
            *link = each->next;
            PMPI_Grequest_complete(each->outer);
        } else {
            link = &each->next;
        }
    }
    pending = first;
    pthread_mutex_unlock(&lock);
}

// `test` is the call that sets `is_done`.
#define WAIT(Name, parameters, arguments, test)                   \
    INTERCEPT_UNLESS(Name, parameters, arguments, !pending) {     \
        for (unsigned polls = 0; pending; wait_in_call(&polls)) { \
            int is_done = false, error = (test);                  \
            if (error || is_done)                                 \
                return error;                                     \
        }                                                         \
        return real_##Name arguments;                             \
    }

static int test_some(int count, MPI_Request requests[], int *done, int which[], int *is_done,
                     MPI_Status *statuses) {
    int error = PMPI_Testsome(count, requests, done, which, statuses);
    *is_done = *done != 0;
    return error;
}

WAIT(Wait, (MPI_Request * request, MPI_Status *status), (request, status),
     PMPI_Test(request, &is_done, status))
WAIT(Waitall, (int count, MPI_Request requests[], MPI_Status *statuses),
     (count, requests, statuses), PMPI_Testall(count, requests, &is_done, statuses))
WAIT(Waitany, (int count, MPI_Request requests[], int *which, MPI_Status *status),
     (count, requests, which, status), PMPI_Testany(count, requests, which, &is_done, status))
WAIT(Waitsome, (int count, MPI_Request requests[], int *done, int which[], MPI_Status *statuses),
     (count, requests, done, which, statuses),
     test_some(count, requests, done, which, &is_done, statuses))
