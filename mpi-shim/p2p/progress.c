// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/p2p/progress.h"

#include "mpi-shim/p2p/protocol.h"
#include "mpi-shim/p2p/remote.h"
#include "runtime/job/job.h"
#include "runtime/network/network.h"
#include "runtime/network/nodes.h"

#include <sched.h>

void request_advance(MPI_Request request) {
    if (request->class->advance(request))
        request_complete(request);
    else if (!request->is_parked)
        request_poll(request);
}

// A pass over many requests after each letter would take time with the square of their number.
static bool take_letters_for_pass(void) {
    enum {
        REQUESTS_PER_LETTER = 8
    };
    int most = polled_requests.count / REQUESTS_PER_LETTER;
    int taken = 0;
    while (taken < most && (protocol_deliver_one() || (hls_spans_nodes() && hls_network_poll())))
        taken++;
    return taken > 0;
}

static bool advance_polled(void) {
    static bool advancing; // A user's reduction may itself call MPI.
    if (advancing)
        return false;
    advancing = true;
    bool has_news = take_letters_for_pass();
    for (struct link *link = polled_requests.list.next; link != &polled_requests.list;) {
        MPI_Request request = CONTAINER_OF(link, struct ompi_request_t, polled);
        bool done = request->class->advance(request);
        link = link->next;
        if (done || request->is_parked) {
            list_remove(&request->polled);
            polled_requests.count--;
        }
        if (done) {
            request_complete(request);
            has_news = true;
        }
    }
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
    wait->call = self.call;
    wait->is_alone = self.mode == CALLS_DIRECT;
    struct call_suspension suspension = suspend_call();
    hls_pause(wait);
    resume_call(suspension);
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
