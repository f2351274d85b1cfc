// SPDX-License-Identifier: GPL-3.0-or-later
// Random posts, arrivals and cancellations pair up as they do in plain lists searched in order.
#include "mpi-shim/p2p/matching.h"
#include "mpi-shim/core/mpi.h"
#include "tests/check.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    STEPS = 6000
};

static struct posted receives[STEPS];
static struct unexpected messages[STEPS];
static bool receive_waits[STEPS], message_waits[STEPS];

static bool fits(struct match_key receive, struct match_key message) {
    if (receive.source == MPI_ANY_SOURCE)
        receive.source = message.source;
    if (receive.tag == MPI_ANY_TAG)
        receive.tag = message.tag;
    return match_keys_equal(receive, message);
}

static void post(int step, struct match_key key) {
    int oldest = 0;
    while (oldest < step && !(message_waits[oldest] && fits(key, messages[oldest].key)))
        oldest++;
    assert_ptr_equal(unexpected_find(key), oldest < step ? &messages[oldest] : NULL);
    if (oldest < step) {
        unexpected_remove(&messages[oldest]);
        message_waits[oldest] = false;
    } else {
        receives[step].queued.key = key;
        posted_add(&receives[step]);
        receive_waits[step] = true;
    }
}

static void arrive(int step, struct match_key key) {
    int oldest = 0;
    while (oldest < step && !(receive_waits[oldest] && fits(receives[oldest].queued.key, key)))
        oldest++;
    assert_ptr_equal(posted_take(key), oldest < step ? &receives[oldest] : NULL);
    if (oldest < step) {
        receive_waits[oldest] = false;
    } else {
        messages[step].key = key;
        unexpected_add(&messages[step]);
        message_waits[step] = true;
    }
}

static void agrees_with_lists(void **state) {
    (void)state;
    unsigned long long seed = 1;
    for (int step = 0; step < STEPS; step++) {
        // Few keys at first, so that the queues often empty; then many, so that the tables grow.
        unsigned range = step < STEPS / 2 ? 1 : 6;
        struct match_key key = {random_below(&seed, range), (int)random_below(&seed, range + 1),
                                (int)random_below(&seed, range + 1)};
        int earlier = step - (int)random_below(&seed, step < 20 ? 1 : 20);
        if (receive_waits[earlier] && random_below(&seed, 4) == 0) {
            posted_remove(&receives[earlier]);
            receive_waits[earlier] = false;
        } else if (random_below(&seed, 2)) {
            arrive(step, key);
        } else {
            key.source = random_below(&seed, 4) ? key.source : MPI_ANY_SOURCE;
            key.tag = random_below(&seed, 4) ? key.tag : MPI_ANY_TAG;
            post(step, key);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_lists)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
