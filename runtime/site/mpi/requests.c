// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/mpi/requests.h"

#include "runtime/clock.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// Ranks that keep in step then overlap a reduction with their work.
#define PATIENCE (10 * HLS_MILLISECOND)
// A wrong guess stops the job, so a rank that is only late gets some time. It gets more where the
// guess is less sure, and is made only so that the job cannot hang.
#define PATIENCE_TO_GUESS HLS_SECOND
#define PATIENCE_FOR_ANY_GUESS (20 * HLS_SECOND)

struct deferred {
    struct exchange *exchange;
    MPI_Request inner;
    MPI_Request outer;
    bool is_persistent; // Then the two are the same.
    bool is_unreported; // It is persistent and done, but the program has yet to complete it.
    int has_ended;      // The inner request.
    int error;
    struct launch launch; // Without a function unless it is postponed.
    enum guessing guessing;
    struct deferred *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct deferred *_Atomic pending;
static _Atomic int persistent_count; // Among those, and not done.
_Atomic int postponed_count;
// The caller holds the lock, and the MPI may be testing requests of its own.
static __thread bool is_advancing __attribute__((tls_model("initial-exec")));

static int describe_end(void *deferred, MPI_Status *status) {
    PMPI_Status_set_cancelled(status, false);
    PMPI_Status_set_elements(status, MPI_BYTE, 0);
    return deferred ? ((struct deferred *)deferred)->error : MPI_SUCCESS;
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

// Gives `request` what the program is to have.
static int add_pending(struct deferred content, MPI_Request *request) {
    struct deferred *deferred = hls_allocate(1, sizeof *deferred);
    *deferred = content;
    int error = deferred->is_persistent
                    ? MPI_SUCCESS
                    : PMPI_Grequest_start(describe_end, release, ignore_cancel, deferred, request);
    deferred->outer = *request;
    persistent_count += deferred->is_persistent;
    pthread_mutex_lock(&lock);
    deferred->next = pending;
    pending = deferred;
    pthread_mutex_unlock(&lock);
    return error;
}

int defer_exchange(struct exchange *exchange, int error, MPI_Request *request) {
    if (!exchange || error)
        return finish_exchange(exchange, error);
    return add_pending((struct deferred){exchange, .inner = *request}, request);
}

void follow_exchange(struct exchange *exchange, int error, MPI_Request request) {
    add_pending((struct deferred){exchange, request, .is_persistent = true, .has_ended = error,
                                  .error = error},
                &request);
}

bool is_ready_for_mpi(struct exchange *exchange) {
    if (!exchange)
        return true;
    if (party_in(exchange)->postponed_count > 0)
        return false;
    int64_t limit = 0;
    for (unsigned polls = 0; !try_to_take_input(exchange, NO_GUESS); wait_in_call(&polls)) {
        int64_t now = hls_nanoseconds(CLOCK_MONOTONIC);
        limit = limit ?: now + PATIENCE;
        if (now > limit)
            return false;
    }
    return true;
}

static void count_postponed(const struct exchange *exchange, int change) {
    party_in(exchange)->postponed_count += change;
    postponed_count += change;
    watch_all_buffers(change);
}

int postpone_exchange(struct exchange *exchange, struct launch launch, MPI_Request *request,
                      bool is_persistent) {
    count_postponed(exchange, 1);
    return add_pending((struct deferred){exchange, is_persistent ? *request : MPI_REQUEST_NULL,
                                         .is_persistent = is_persistent, .launch = launch},
                       request);
}

// The list has the latest first.
static bool try_to_launch(struct deferred *deferred) {
    struct exchange *exchange = deferred->exchange;
    for (const struct deferred *earlier = deferred->next; earlier; earlier = earlier->next)
        if (earlier->launch.function && party_in(earlier->exchange) == party_in(exchange))
            return false;
    if (!try_to_take_input(exchange, deferred->guessing))
        return false;
    struct launch launch = deferred->launch;
    deferred->error =
        launch.function(call_of(exchange), launch.input, launch.output, &deferred->inner);
    deferred->has_ended = deferred->error;
    deferred->launch.function = NULL;
    count_postponed(exchange, -1);
    return true;
}

// The caller holds the lock. It is less patient the next time, or a loop would crawl.
static enum guessing guessing_after(int64_t waited) {
    static enum guessing boldest;
    enum guessing guessing = NO_GUESS;
    if (waited > (boldest == ANY_GUESS ? PATIENCE_TO_GUESS : PATIENCE_FOR_ANY_GUESS))
        guessing = ANY_GUESS;
    else if (waited > (boldest == NO_GUESS ? PATIENCE_TO_GUESS : PATIENCE))
        guessing = GUESS_UNLESS_ROOM;
    boldest = MAX(boldest, guessing);
    return guessing;
}

// Returns whether the caller must go on waiting. No legal program has the members of a
// collective wait for a later one of the same communicator, so there it may take any time.
static bool urge_launches(const struct party *party, const struct party *entered, int64_t waited) {
    bool must_wait = false;
    pthread_mutex_lock(&lock);
    for (struct deferred *each = pending; each; each = each->next) {
        const struct party *own = each->launch.function ? party_in(each->exchange) : NULL;
        if (!own || (party && own != party) || (entered && comes_after(each->exchange, entered)))
            continue;
        must_wait = true;
        if (own != entered)
            each->guessing = guessing_after(waited);
    }
    pthread_mutex_unlock(&lock);
    return must_wait;
}

static void await_urgently(const struct party *party, const struct party *entered) {
    if (!postponed_count || is_advancing)
        return;
    int64_t start = hls_nanoseconds(CLOCK_MONOTONIC);
    for (unsigned polls = 0;
         urge_launches(party, entered, hls_nanoseconds(CLOCK_MONOTONIC) - start);)
        wait_in_call(&polls);
}

void await_launches(const struct party *party) {
    await_urgently(party, NULL);
}

void await_launches_before(const struct party *entered) {
    if (entered->size > 1 || entered->is_inter)
        await_urgently(NULL, entered);
}

static bool is_withheld(MPI_Request request) {
    if (persistent_count == 0 || is_advancing)
        return false;
    pthread_mutex_lock(&lock);
    const struct deferred *each = pending;
    while (each && !(each->is_persistent && !each->is_unreported && each->outer == request))
        each = each->next;
    pthread_mutex_unlock(&lock);
    return each;
}

// MPICH 5 makes a persistent collective inactive when we ask for its status, so it is left to us to
// say which is done. Returns the place of one such request, or MPI_UNDEFINED. With `forgets`,
// the program has now completed it.
static int find_unreported(int count, const MPI_Request requests[], bool forgets) {
    if (!pending || is_advancing || !requests)
        return MPI_UNDEFINED;
    int place = MPI_UNDEFINED;
    pthread_mutex_lock(&lock);
    struct deferred *first = pending;
    for (struct deferred **link = &first, *each; place == MPI_UNDEFINED && (each = *link);
         link = &each->next) {
        for (int i = 0; each->is_unreported && i < count; i++)
            place = requests[i] == each->outer ? i : place;
        if (place != MPI_UNDEFINED && forgets) {
            *link = each->next;
            free(each);
            break;
        }
    }
    pending = first;
    pthread_mutex_unlock(&lock);
    return place;
}

static void forget_unreported(int count, const MPI_Request requests[]) {
    while (find_unreported(count, requests, true) != MPI_UNDEFINED) {
    }
}

void await_exchange(MPI_Request request) {
    for (unsigned polls = 0; is_withheld(request);)
        wait_in_call(&polls);
    forget_unreported(1, &request);
}

// Moves the exchanges on. Returns NULL, or if any request is withheld a copy without those.
static MPI_Request *without_withheld(int count, const MPI_Request requests[]) {
    advance_exchanges();
    MPI_Request *copy = NULL;
    for (int i = 0; requests && i < count; i++) {
        if (!is_withheld(requests[i]))
            continue;
        size_t size = count * sizeof(MPI_Request);
        copy = copy ?: memcpy(hls_allocate(1, size), requests, size);
        copy[i] = MPI_REQUEST_NULL;
    }
    return copy;
}

static bool is_any_withheld(int count, const MPI_Request requests[]) {
    MPI_Request *copy = without_withheld(count, requests);
    bool has_any = copy;
    free(copy);
    return has_any;
}

// The calls that tell whether all of some requests are done.
#define TEST_ALL(Name, parameters, arguments, count, requests, completes) \
    INTERCEPT_UNLESS(Name, parameters, arguments, !pending) {             \
        if (is_any_withheld(count, requests)) {                           \
            *is_done = false;                                             \
            return MPI_SUCCESS;                                           \
        }                                                                 \
        int error = real_##Name arguments;                                \
        if (completes && (error || *is_done))                             \
            forget_unreported(count, requests);                           \
        return error;                                                     \
    }

TEST_ALL(Test, (MPI_Request * request, int *is_done, MPI_Status *status),
         (request, is_done, status), 1, request, true)
TEST_ALL(Request_get_status, (MPI_Request request, int *is_done, MPI_Status *status),
         (request, is_done, status), 1, &request, false)
TEST_ALL(Testall, (int count, MPI_Request requests[], int *is_done, MPI_Status *statuses),
         (count, requests, is_done, statuses), count, requests, true)
TEST_ALL(Request_get_status_all,
         (int count, const MPI_Request requests[], int *is_done, MPI_Status *statuses),
         (count, requests, is_done, statuses), count, requests, false)

// Gives the answer of a call that tells which request is done, if one is unreported.
static bool report(int count, const MPI_Request requests[], int *which, int *is_done,
                   MPI_Status *status, bool completes) {
    int place = find_unreported(count, requests, completes);
    if (place == MPI_UNDEFINED)
        return false;
    MPI_Request request = requests[place];
    if (completes)
        real_Test(&request, is_done, status);
    else
        real_Request_get_status(request, is_done, status);
    *which = place;
    *is_done = 1;
    return true;
}

// The calls that tell which are. If the MPI finds none active, a withheld one still is.
#define TEST_ANY(Name, Request, changes_requests)                                            \
    INTERCEPT_UNLESS(                                                                        \
        Name, (int count, Request requests[], int *which, int *is_done, MPI_Status *status), \
        (count, requests, which, is_done, status), !pending) {                               \
        MPI_Request *copy = without_withheld(count, requests);                               \
        if (report(count, requests, which, is_done, status, changes_requests)) {             \
            free(copy);                                                                      \
            return MPI_SUCCESS;                                                              \
        }                                                                                    \
        int error = real_##Name(count, copy ?: requests, which, is_done, status);            \
        if (copy && *which == MPI_UNDEFINED)                                                 \
            *is_done = false;                                                                \
        else if (copy && changes_requests)                                                   \
            copy_back(copy, (MPI_Request *)requests, *is_done, which);                       \
        free(copy);                                                                          \
        return error;                                                                        \
    }

#define TEST_SOME(Name, Request, changes_requests)                                           \
    INTERCEPT_UNLESS(                                                                        \
        Name, (int count, Request requests[], int *done, int which[], MPI_Status *statuses), \
        (count, requests, done, which, statuses), !pending) {                                \
        MPI_Request *copy = without_withheld(count, requests);                               \
        if (report(count, requests, which, done, statuses, changes_requests)) {              \
            free(copy);                                                                      \
            return MPI_SUCCESS;                                                              \
        }                                                                                    \
        int error = real_##Name(count, copy ?: requests, done, which, statuses);             \
        if (copy && *done == MPI_UNDEFINED)                                                  \
            *done = 0;                                                                       \
        else if (copy && changes_requests)                                                   \
            copy_back(copy, (MPI_Request *)requests, *done, which);                          \
        free(copy);                                                                          \
        return error;                                                                        \
    }

static void copy_back(const MPI_Request copy[], MPI_Request requests[], int done,
                      const int which[]) {
    for (int i = 0; i < done; i++)
        requests[which[i]] = copy[which[i]];
}

TEST_ANY(Testany, MPI_Request, true)
TEST_ANY(Request_get_status_any, const MPI_Request, false)
TEST_SOME(Testsome, MPI_Request, true)
TEST_SOME(Request_get_status_some, const MPI_Request, false)

// A persistent request is left for the program to complete.
static bool has_finished(struct deferred *deferred) {
    if (deferred->launch.function && !try_to_launch(deferred))
        return false;
    if (!deferred->has_ended)
        deferred->error =
            deferred->is_persistent
                ? real_Request_get_status(deferred->inner, &deferred->has_ended, MPI_STATUS_IGNORE)
                : real_Test(&deferred->inner, &deferred->has_ended, MPI_STATUS_IGNORE);
    deferred->has_ended |= deferred->error;
    return deferred->has_ended && try_to_finish(deferred->exchange, deferred->error);
}

void advance_exchanges(void) {
    if (!pending || pthread_mutex_trylock(&lock) != 0)
        return;
    is_advancing = true;
    struct deferred *first = pending;
    for (struct deferred **link = &first, *each; (each = *link);) {
        if (each->is_unreported || !has_finished(each)) {
            link = &each->next;
        } else if (each->is_persistent) {
            persistent_count--;
            each->is_unreported = true;
        } else {
            *link = each->next;
            free_exchange(each->exchange);
            PMPI_Grequest_complete(each->outer);
        }
    }
    pending = first;
    is_advancing = false;
    pthread_mutex_unlock(&lock);
}

// It does when it tests a request that is not complete. A probe would need a communicator of
// several ranks, which sessions do not give.
void poll_mpi(void) {
    MPI_Request request;
    int is_done;
    PMPI_Grequest_start(describe_end, release, ignore_cancel, NULL, &request);
    real_Test(&request, &is_done, MPI_STATUS_IGNORE);
    PMPI_Grequest_complete(request);
    real_Test(&request, &is_done, MPI_STATUS_IGNORE);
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
WAIT(Waitany, (int count, MPI_Request requests[], int *which, MPI_Status *status),
     (count, requests, which, status), PMPI_Testany(count, requests, which, &is_done, status))
WAIT(Waitsome, (int count, MPI_Request requests[], int *done, int which[], MPI_Status *statuses),
     (count, requests, done, which, statuses),
     test_some(count, requests, done, which, &is_done, statuses))

// Not by MPI_Testall, in which MPICH 4.0 fails for persistent collectives.
INTERCEPT_UNLESS(Waitall, (int count, MPI_Request requests[], MPI_Status *statuses),
                 (count, requests, statuses), !pending) {
    unsigned polls = 0;
    for (int done = 0, is_done; pending && requests && done < count;) {
        if (PMPI_Request_get_status(requests[done], &is_done, MPI_STATUS_IGNORE) != MPI_SUCCESS ||
            is_done)
            done++;
        else
            wait_in_call(&polls);
    }
    int error = real_Waitall(count, requests, statuses);
    forget_unreported(count, requests);
    return error;
}
