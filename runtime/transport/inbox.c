// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/transport/inbox.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct hls_overflow {
    struct hls_overflow *next;
    struct hls_overflow *previous;
    struct hls_letter letter[];
};

// How long a sender gives an owner that is emptying the ring to take one more letter.
enum {
    PAUSES_PER_LETTER = 32
};

// Longer letters gain nothing from it.
enum {
    LONGEST_CLAIM = 32
};

struct hls_inbox *hls_inboxes;
unsigned hls_longest_claim;

void *hls_map_queues(size_t bytes) {
    void *queues = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (queues == MAP_FAILED)
        hls_stop(EXIT_FAILURE, "cannot map the message queues of %d ranks: %s", hls_job->node_size,
                 strerror(errno));
    return queues;
}

static void map_inboxes(void) {
    hls_longest_claim = hls_can_claim_lines() ? LONGEST_CLAIM : 0;
    hls_inboxes = hls_map_queues(hls_job->node_size * sizeof *hls_inboxes);
}

void hls_inboxes_open(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_inboxes);
}

// Keeps pace with an owner that is taking letters, which is cheaper for both than overflowing,
// but does not wait for one that is not.
static bool wait_for_room(struct hls_inbox *inbox, uint64_t end) {
    uint64_t seen = atomic_load_explicit(&inbox->seen_head, memory_order_relaxed);
    for (;;) {
        // Acquire and release pass the owner's hand-back on to the other senders.
        uint64_t head = atomic_load_explicit(&inbox->shown_head, memory_order_acquire);
        atomic_store_explicit(&inbox->seen_head, head, memory_order_release);
        if (end <= head + HLS_INBOX_LINES)
            return true;
        if (head == seen)
            return false;
        seen = head;
        for (int i = 0; i < PAUSES_PER_LETTER; i++)
            hls_relax_processor();
    }
}

void *hls_inbox_find_room(struct hls_inbox *inbox, uint64_t stamp) {
    uint64_t ticket = hls_stamp_ticket(stamp);
    unsigned lines = hls_stamp_lines(stamp);
    if (wait_for_room(inbox, ticket + lines))
        return hls_inbox_line(inbox, ticket)->body;
    struct hls_overflow *item = hls_resize(NULL, 1, sizeof *item + lines * sizeof *item->letter);
    return item->letter->body;
}

void hls_inbox_post_overflow(int recipient, void *body) {
    struct hls_inbox *inbox = &hls_inboxes[recipient];
    struct hls_overflow *item = (struct hls_overflow *)hls_letter_of(body) - 1;
    item->next = atomic_load_explicit(&inbox->overflow, memory_order_relaxed);
    // Release: publishes the letter.
    while (!atomic_compare_exchange_weak_explicit(&inbox->overflow, &item->next, item,
                                                  memory_order_release, memory_order_relaxed)) {
    }
}

static uint64_t stamp_of(const struct hls_letter *letter) {
    return atomic_load_explicit(&letter->stamp, memory_order_relaxed);
}

// Letters arrive almost in order, so the search from the end is short.
static void insert_sorted(struct hls_inbox *inbox, struct hls_overflow *item) {
    struct hls_overflow **from_later = &inbox->last_sorted;
    while (*from_later && stamp_of((*from_later)->letter) > stamp_of(item->letter))
        from_later = &(*from_later)->previous;
    item->previous = *from_later;
    struct hls_overflow **from_earlier =
        item->previous ? &item->previous->next : &inbox->first_sorted;
    item->next = *from_earlier;
    *from_earlier = item;
    *from_later = item;
}

static void sort_new_overflow(struct hls_inbox *inbox) {
    struct hls_overflow *newest =
        atomic_exchange_explicit(&inbox->overflow, NULL, memory_order_acquire);
    struct hls_overflow *oldest = NULL;
    while (newest) {
        struct hls_overflow *item = newest;
        newest = item->next;
        item->next = oldest;
        oldest = item;
    }
    while (oldest) {
        struct hls_overflow *item = oldest;
        oldest = item->next;
        insert_sorted(inbox, item);
    }
}

static bool overflow_is_next(const struct hls_inbox *inbox) {
    return inbox->first_sorted &&
           hls_stamp_ticket(stamp_of(inbox->first_sorted->letter)) == inbox->head;
}

static const void *peek_overflow(struct hls_inbox *inbox) {
    if (!overflow_is_next(inbox))
        sort_new_overflow(inbox);
    if (!overflow_is_next(inbox))
        return NULL;
    hls_show_acquire(inbox->first_sorted->letter->body);
    return inbox->first_sorted->letter->body;
}

const void *hls_inbox_look_further(struct hls_inbox *inbox) {
    for (;;) {
        const void *body = peek_overflow(inbox) ?: hls_inbox_peek_ring(inbox);
        if (body || !hls_is_armed(&hls_bells[inbox - hls_inboxes]) || inbox->tail == inbox->head)
            return body;
        sched_yield(); // The sender may need this core.
    }
}

static void drop_first_sorted(struct hls_inbox *inbox) {
    struct hls_overflow *item = inbox->first_sorted;
    inbox->first_sorted = item->next;
    *(item->next ? &item->next->previous : &inbox->last_sorted) = NULL;
    free(item);
}

// A long letter leaves user data where stamps go. Any word that a later lap could take for its
// stamp is erased; testing first keeps the other lines clean, and so cheap to hand back.
static void erase_false_stamps(struct hls_letter *letter, uint64_t ticket) {
    unsigned lines = hls_stamp_lines(stamp_of(letter));
    const uint64_t place_in_ring = (uint64_t)(HLS_INBOX_LINES - 1) << HLS_STAMP_SHIFT;
    uint64_t stamp = ticket << HLS_STAMP_SHIFT;
    for (struct hls_letter *line = letter + 1; line < letter + lines; line++) {
        stamp += 1 << HLS_STAMP_SHIFT;
        if (__builtin_expect(((stamp_of(line) ^ stamp) & place_in_ring) == 0, false))
            atomic_store_explicit(&line->stamp, 0, memory_order_relaxed);
    }
}

void hls_inbox_discard_long(struct hls_inbox *inbox, const void *body) {
    struct hls_letter *letter = hls_letter_of(body);
    if (letter == hls_inbox_line(inbox, inbox->head))
        erase_false_stamps(letter, inbox->head);
    else
        drop_first_sorted(inbox);
}
