// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/p2p/pace.h"

#include "runtime/job/memory.h"

#include <stdlib.h>

enum {
    MEAN_INTERVAL = 2 * PACE_SHORTEST_INTERVAL,
    MOST_UNANSWERED = 8,
    BYTES_AROUND_MESSAGE = 128, // Its envelope and links, and what malloc adds.
};

struct checkpoint {
    struct link link; // In `holding` while it holds a send, and otherwise an empty list.
    struct send *held;
};

static long bytes_until_next = MEAN_INTERVAL;
static int unanswered;
static struct checkpoint *latest;
static struct link holding = EMPTY_LIST(holding);

// The intervals vary, or a sender that goes round its peers might always pass over the slow one.
bool pace_count(size_t bytes) {
    static uint32_t random;
    bytes_until_next -= (long)bytes + BYTES_AROUND_MESSAGE;
    if (bytes_until_next > 0)
        return false;
    random = random * 1664525 + 1013904223;
    bytes_until_next = PACE_SHORTEST_INTERVAL + (long)((uint64_t)random * MEAN_INTERVAL >> 32);
    return true;
}

bool pace_write_checkpoint(struct envelope *letter) {
    latest = hls_allocate(1, sizeof *latest);
    list_clear(&latest->link);
    *letter =
        (struct envelope){.kind = LETTER_CHECKPOINT, .source = self.rank, .checkpoint = latest};
    return ++unanswered > MOST_UNANSWERED;
}

void pace_hold(struct send *send) {
    send->is_held = true;
    latest->held = send;
    list_insert_before(&holding, &latest->link);
}

static void release(struct checkpoint *checkpoint) {
    struct send *send = checkpoint->held;
    list_remove(&checkpoint->link);
    list_clear(&checkpoint->link);
    send->is_held = false;
    request_complete(&send->request);
}

// A receiver that keeps up gets its messages, however far behind another is.
void pace_take_answer(const struct envelope *answer) {
    if (!list_is_empty(&answer->checkpoint->link))
        release(answer->checkpoint);
    free(answer->checkpoint);
    unanswered--;
    while (unanswered <= MOST_UNANSWERED && !list_is_empty(&holding))
        release(CONTAINER_OF(holding.next, struct checkpoint, link));
}
