// SPDX-License-Identifier: GPL-3.0-or-later
// A letter takes the hotline only to a rank that listens and has read all of its inbox.
#include "runtime/transport/hotline.h"
#include "runtime/job/job.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum {
    RANKS = 5
};

static struct hls_handset sender, listener;

static int open_hotline(void **state) {
    (void)state;
    hls_job_start(&(struct hls_job){.size = RANKS, .node_size = RANKS});
    hls_waiting_start();
    hls_inboxes_open();
    sender = hls_hotline_between(3, 1);
    listener = hls_hotline_between(1, 3);
    return 0;
}

static void *listen_on(void *unused) {
    (void)unused;
    return (void *)hls_hotline_listen(&listener, 1, INT_MAX);
}

static pthread_t start_listening(void) {
    pthread_t thread;
    assert_int_equal(0, pthread_create(&thread, NULL, listen_on, NULL));
    while (!hls_hotline_draft(&sender))
        sched_yield();
    return thread;
}

static void *letter_heard_by(pthread_t thread) {
    void *body;
    pthread_join(thread, &body);
    return body;
}

static void each_pair_has_its_own(void **state) {
    (void)state;
    assert_ptr_equal(sender.hotline, listener.hotline);
    struct hls_hotline *next = hls_hotline_between(0, 1).hotline;
    for (int high = 1; high < RANKS; high++)
        for (int low = 0; low < high; low++)
            assert_ptr_equal(next++, hls_hotline_between(high, low).hotline);
}

static void a_listener_gets_the_letter(void **state) {
    (void)state;
    assert_null(hls_hotline_listen(&listener, 1, 3));
    assert_null(hls_hotline_draft(&sender));
    pthread_t thread = start_listening();
    memcpy(hls_hotline_draft(&sender), "hello", sizeof "hello");
    assert_true(hls_hotline_post(&sender, false));
    assert_null(hls_hotline_draft(&sender));
    assert_string_equal("hello", letter_heard_by(thread));
}

static void an_answer_can_come_before_the_next_call(void **state) {
    (void)state;
    pthread_t thread = start_listening();
    assert_true(hls_hotline_post(&sender, true));
    assert_non_null(letter_heard_by(thread));
    memcpy(hls_hotline_draft(&listener), "answer", sizeof "answer");
    assert_true(hls_hotline_post(&listener, true));
    assert_string_equal("answer", hls_hotline_hang_up(&sender));
    assert_non_null(hls_hotline_draft(&sender));
    assert_null(hls_hotline_hang_up(&listener));
    assert_false(hls_hotline_post(&sender, true));
    assert_false(sender.is_listening);
}

static void no_letter_overtakes_the_inbox(void **state) {
    (void)state;
    pthread_t thread = start_listening();
    struct hls_draft earlier = hls_inbox_draft(1, 1);
    assert_null(hls_hotline_draft(&sender));
    hls_inbox_post(&earlier);
    assert_null(letter_heard_by(thread));
    assert_false(hls_hotline_post(&sender, false));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pair_has_its_own),
        cmocka_unit_test(a_listener_gets_the_letter),
        cmocka_unit_test(an_answer_can_come_before_the_next_call),
        cmocka_unit_test(no_letter_overtakes_the_inbox),
    };
    return cmocka_run_group_tests(tests, open_hotline, NULL);
}
