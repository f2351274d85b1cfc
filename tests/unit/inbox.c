// SPDX-License-Identifier: GPL-3.0-or-later
// The inbox keeps letters whole and in order through wrap-around, overflow and look-alike data.
#include "runtime/transport/inbox.h"
#include "runtime/job/job.h"
#include "runtime/job/ranks.h"
#include "tests/check.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static struct hls_inbox *inbox;

static int open_inbox(void **state) {
    (void)state;
    hls_job_start(&(struct hls_job){.size = 1, .node_size = 1});
    hls_waiting_start();
    hls_inboxes_open();
    inbox = &hls_inboxes[0];
    return 0;
}

static struct hls_draft draft_filled(size_t bytes, int value) {
    struct hls_draft draft = hls_inbox_draft(0, bytes);
    memset(draft.body, value, bytes);
    return draft;
}

static void expect_letter(size_t bytes, int value) {
    static char expected[HLS_LETTER_MAX];
    memset(expected, value, bytes);
    const void *body = hls_inbox_peek(inbox);
    assert_non_null(body);
    assert_memory_equal(body, expected, bytes);
    hls_inbox_discard(inbox, body);
}

static size_t next_size(unsigned long long *seed) {
    return 1 + random_below(seed, random_below(seed, 2) ? 100 : HLS_LETTER_MAX);
}

static void bursts_arrive_in_order(void **state) {
    (void)state;
    unsigned long long pace = 1, written = 2, read = 2;
    int posted = 0, taken = 0;
    for (int burst = 0; burst < 500; burst++) {
        for (unsigned left = random_below(&pace, 60); left > 0; left--) {
            struct hls_draft draft = draft_filled(next_size(&written), posted++);
            hls_inbox_post(&draft);
        }
        for (unsigned left = random_below(&pace, 64); left > 0 && taken < posted; left--)
            expect_letter(next_size(&read), taken++);
    }
    while (taken < posted)
        expect_letter(next_size(&read), taken++);
    assert_null(hls_inbox_peek(inbox));
}

static void late_senders_keep_their_turn(void **state) {
    (void)state;
    enum {
        LETTERS = 2 * HLS_INBOX_LINES,
        STEP = 37
    };
    static struct hls_draft drafts[LETTERS];
    for (int i = 0; i < LETTERS; i++)
        drafts[i] = draft_filled(8, i);
    for (int i = 1; i <= LETTERS; i++) {
        assert_null(hls_inbox_peek(inbox));
        hls_inbox_post(&drafts[i * STEP % LETTERS]);
    }
    for (int i = 0; i < LETTERS; i++)
        expect_letter(8, i);
}

static void data_is_never_taken_for_a_stamp(void **state) {
    (void)state;
    struct hls_draft draft = draft_filled(HLS_LETTER_MAX, 0);
    for (uint64_t line = 1; line < HLS_LETTER_LINES; line++) {
        uint64_t next_lap = hls_stamp_ticket(draft.stamp) + line + HLS_INBOX_LINES;
        hls_letter_of(draft.body)[line].stamp = next_lap << HLS_STAMP_SHIFT | 1;
    }
    hls_inbox_post(&draft);
    hls_inbox_discard(inbox, hls_inbox_peek(inbox));
    for (int i = 0; i < HLS_INBOX_LINES; i++) {
        assert_null(hls_inbox_peek(inbox));
        draft = draft_filled(8, i);
        hls_inbox_post(&draft);
        expect_letter(8, i);
    }
}

static void wake_nobody(_Atomic uint32_t *word) {
    (void)word;
}

static void *post_late(void *draft) {
    usleep(20000);
    hls_inbox_post(draft);
    return NULL;
}

// Its sender may have looked at the bell too early.
static void owner_about_to_sleep_awaits_a_drafted_letter(void **state) {
    (void)state;
    static const struct hls_rank_kind kind = {.wake_all = wake_nobody};
    hls_rank_kind = &kind;
    struct hls_draft draft = draft_filled(8, 1);
    hls_bells[0].state |= 1;
    pthread_t sender;
    assert_int_equal(pthread_create(&sender, NULL, post_late, &draft), 0);
    expect_letter(8, 1);
    pthread_join(sender, NULL);
    hls_bells[0].state |= 1;
    assert_null(hls_inbox_peek(inbox));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(data_is_never_taken_for_a_stamp),
        cmocka_unit_test(bursts_arrive_in_order),
        cmocka_unit_test(late_senders_keep_their_turn),
        cmocka_unit_test(owner_about_to_sleep_awaits_a_drafted_letter),
    };
    return cmocka_run_group_tests(tests, open_inbox, NULL);
}
