// SPDX-License-Identifier: GPL-3.0-or-later
// However many requests are polled, a step of progress tries only a few. Yet it tries them all
// between two pauses, and a request that watches for a message is not tried until that comes.
#include "mpi-shim/p2p/progress.h"
#include "mpi-shim/p2p/protocol.h"
#include "mpi-shim/p2p/remote.h"
#include "mpi-shim/p2p/watch.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    MANY = 5000,
    FEW = 200,
};

static struct operation {
    struct ompi_request_t request;
    int tried_after; // The number of pauses before its latest try.
    bool is_ready;
} operations[MANY];

static int pauses;
static long tries;

// No letter ever comes, and nobody sleeps.
bool protocol_deliver_one(void) {
    return false;
}

bool remote_poll(unsigned idle_polls) {
    (void)idle_polls;
    return false;
}

void __wrap_hls_pause(struct hls_wait *wait) {
    (void)wait;
    for (int i = 0; i < MANY && pauses > 0; i++)
        if (operations[i].request.state == REQUEST_PENDING)
            assert_int_equal(operations[i].tried_after, pauses);
    pauses++;
}

static bool advance(MPI_Request request) {
    struct operation *operation = (struct operation *)request;
    tries++;
    operation->tried_after = pauses;
    return operation->is_ready;
}

static int start_all(void **state) {
    (void)state;
    static const struct request_class class = {.advance = advance};
    for (int i = 0; i < MANY; i++) {
        operations[i].is_ready = false;
        request_init(&operations[i].request, &class, NULL);
        request_poll(&operations[i].request);
    }
    pauses = 0;
    return 0;
}

static int finish_all(void **state) {
    (void)state;
    for (int i = 0; i < MANY; i++)
        operations[i].is_ready = true;
    progress_before_sleep();
    return polled_requests.count;
}

static void finishes_at_either_end_in_one_step(void **state) {
    (void)state;
    for (int i = 0; i < MANY; i++) {
        struct operation *next = &operations[i % 2 ? i / 2 : MANY - 1 - i / 2];
        next->is_ready = true;
        tries = 0;
        assert_true(progress());
        assert_int_equal(next->request.state, REQUEST_COMPLETE);
        assert_in_range(tries, 1, FEW);
    }
}

static void tries_all_between_pauses(void **state) {
    (void)state;
    struct hls_wait wait = {0};
    for (int step = 0; pauses < 20; step++) {
        if (step % 50 == 0)
            operations[step * 37 % MANY].is_ready = true;
        progress_or_pause(&wait);
    }
}

static struct watch watch;
static const struct match_key watched = {7, MPI_ANY_SOURCE, 3};

static bool begin_to_watch(MPI_Request request) {
    tries++;
    watch_begin(&watch, watched, request);
    return false;
}

static void wakes_a_watcher_by_its_message(void **state) {
    (void)state;
    static const struct request_class class = {.advance = begin_to_watch};
    struct ompi_request_t request;
    request_init(&request, &class, NULL);
    tries = 0;
    request_advance(&request);
    watch_notify((struct match_key){watched.context, 1, watched.tag + 1});
    progress();
    assert_int_equal(tries, 1);
    watch_notify((struct match_key){watched.context, 1, watched.tag});
    progress();
    progress();
    assert_int_equal(tries, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(finishes_at_either_end_in_one_step, start_all, finish_all),
        cmocka_unit_test_setup_teardown(tries_all_between_pauses, start_all, finish_all),
        cmocka_unit_test(wakes_a_watcher_by_its_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
