// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/p2p/progress.h"

#include "mpi-shim/p2p/protocol.h"
#include "mpi-shim/p2p/remote.h"
#include "runtime/job/job.h"
#include "runtime/network/network.h"
#include "runtime/network/nodes.h"

#include <sched.h>
#include <sys/param.h>

void request_advance(MPI_Request request) {
    if (request->class->advance(request))
        request_complete(request);
    else if (!request->is_parked)
        request_poll(request);
}

// Of more polled requests than this, a pass takes a few at each end, which programs wait for most,
// and the next part of a *sweep* through all. So a call costs the same however many are open.
enum {
    MOST_PER_PASS = 128,
    AT_EACH_END = 16,
    REQUESTS_PER_LETTER = 8,
};

#define NO_SWEEP (&polled_requests.list)
static struct link *next_in_sweep = NO_SWEEP;
static bool advancing; // A user's reduction may itself call MPI.

static bool is_sweeping(void) {
    return next_in_sweep != NO_SWEEP && !advancing;
}

// A pass after each letter would cost far more than the letter.
static bool take_letters_for_pass(void) {
    int most = MIN(polled_requests.count, MOST_PER_PASS) / REQUESTS_PER_LETTER;
    int taken = 0;
    while (taken < most && (protocol_deliver_one() || (hls_spans_nodes() && hls_network_poll())))
        taken++;
    return taken > 0;
}

// Returns where it stopped.
static struct link *advance_from(struct link *link, int most, bool *has_news) {
    while (link != &polled_requests.list && most-- > 0) {
        MPI_Request request = CONTAINER_OF(link, struct ompi_request_t, polled);
        bool done = request->class->advance(request);
        link = link->next;
        if (done || request->is_parked) {
            if (next_in_sweep == &request->polled)
                next_in_sweep = link;
            list_remove(&request->polled);
            polled_requests.count--;
        }
        if (done) {
            request_complete(request);
            *has_news = true;
        }
    }
    return link;
}

static bool advance_polled(void) {
    if (advancing)
        return false;
    advancing = true;
    bool has_news = take_letters_for_pass();
    struct link *list = &polled_requests.list;
    if (polled_requests.count > MOST_PER_PASS) {
        struct link *newest = list;
        for (int i = 0; i < AT_EACH_END; i++)
            newest = newest->previous;
        advance_from(newest, AT_EACH_END, &has_news);
        advance_from(list->next, AT_EACH_END, &has_news);
    }
    struct link *first = next_in_sweep == NO_SWEEP ? list->next : next_in_sweep;
    next_in_sweep = advance_from(first, MOST_PER_PASS, &has_news);
    advancing = false;
    return has_news;
}

bool progress(void) {
    bool delivered = protocol_deliver_one();
    return (polled_requests.count > 0 && advance_polled()) || delivered;
}

void progress_or_pause(struct hls_wait *wait) {
    if (progress() || (hls_spans_nodes() && remote_poll(wait->polls))) {
        wait->polls = 0;
        return;
    }
    // A whole sweep lies between two pauses, or the rank might sleep through a ring.
    if (is_sweeping())
        return;
    wait->call = self.call;
    wait->is_alone = self.mode == CALLS_DIRECT;
    struct call_suspension suspension = suspend_call();
    hls_pause(wait);
    resume_call(suspension);
    next_in_sweep = NO_SWEEP; // Another thread may have begun one too early.
}

bool progress_all(void) {
    // Enough to empty the inbox's ring, and still an end if senders keep filling it.
    enum {
        MOST_STEPS = 1024
    };
    int steps = 0;
    while (steps < MOST_STEPS && progress())
        steps++;
    return steps > 0;
}

void progress_before_sleep(void) {
    for (bool has_news = true; has_news;) {
        next_in_sweep = NO_SWEEP;
        has_news = progress_all();
        while (is_sweeping())
            has_news |= progress_all();
    }
}

void progress_or_yield(void) {
    enum {
        IDLE_POLLS_PER_YIELD = 256
    };
    static unsigned idle_polls;
    if (progress_all() || (hls_spans_nodes() && remote_poll(idle_polls) && progress_all())) {
        idle_polls = 0;
        return;
    }
    idle_polls++;
    // With a core to itself, only the rank's other threads can want it.
    if (hls_job->oversubscribed ||
        (self.mode == CALLS_LOCKED && idle_polls % IDLE_POLLS_PER_YIELD == 0)) {
        struct call_suspension suspension = suspend_call();
        sched_yield();
        resume_call(suspension);
    }
}

int request_wait(MPI_Request request) {
    struct request_list list = {1, &request};
    WAIT_EXPLAINED(request->state != REQUEST_PENDING, explain_requests, &list);
    return request->status.MPI_ERROR;
}
