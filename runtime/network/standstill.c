// SPDX-License-Identifier: LGPL-3.0-or-later
// Finds a deadlock that spans nodes. When its own ranks are all asleep, node 0 asks the others, and
// each answers once the same holds there. If two such *waves* in a row bring the same answers, and
// all that was sent has arrived, then between them every rank slept and nothing could wake one.
#include "runtime/clock.h"
#include "runtime/job/memory.h"
#include "runtime/network/line.h"
#include "runtime/network/network.h"
#include "runtime/network/nodes.h"
#include "runtime/sync/stall.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    MOST_NODES_HEARD = 16,
    SECONDS_FOR_STORIES = 10,
    LONGEST_STORY = 32 << 10,
};

enum subject {
    QUESTION,
    ANSWER,
    CALL_FOR_STORY,
    STORY,
};

struct state {
    uint64_t digest; // Changes whenever a rank or a frame moves.
    int64_t under_way;
};

struct memo {
    enum subject subject;
    struct state state;
    char story[];
};

// The line's lock protects these.
static struct news {
    bool is_asked;
    bool must_tell;
    int awaited; // On node 0, as is the next.
    struct state sum;
} news;
static char *stories[MOST_NODES_HEARD];

void hls_memo_arrived(const void *bytes, int node) {
    const struct memo *memo = bytes;
    news.is_asked |= memo->subject == QUESTION;
    news.must_tell |= memo->subject == CALL_FOR_STORY;
    if (memo->subject == STORY)
        stories[node] = hls_format("%s", memo->story);
    if (memo->subject == ANSWER) {
        news.sum.digest += memo->state.digest * (2 * (uint64_t)node + 1);
        news.sum.under_way += memo->state.under_way;
        news.awaited--;
    }
}

static void post(int node, enum subject subject, struct state state, const char *story) {
    size_t length = strnlen(story, LONGEST_STORY);
    struct memo *memo = hls_memo_draft(node, sizeof *memo + length + 1);
    *memo = (struct memo){subject, state};
    *(char *)mempcpy(memo->story, story, length) = '\0';
    hls_network_post(memo);
}

static void post_to_others(int end, enum subject subject) {
    for (int node = 1; node < end; node++)
        post(node, subject, (struct state){0}, "");
}

// The supervisor then goes on waiting, until node 0 ends the job.
static void tell_story(void) {
    char *story;
    size_t size;
    FILE *text = open_memstream(&story, &size);
    hls_explain_stall(text);
    fclose(text);
    post(0, STORY, (struct state){0}, story);
    free(story);
}

static const char *await_story(int node, int64_t deadline) {
    for (;; nanosleep(&HLS_TIMESPEC(10 * HLS_MILLISECOND), NULL)) {
        hls_line_lock();
        const char *story = stories[node];
        hls_line_unlock();
        if (story || hls_nanoseconds(CLOCK_MONOTONIC) > deadline)
            return story ?: "";
    }
}

static _Noreturn void report(void) {
    int heard = MIN(hls_nodes.count, MOST_NODES_HEARD);
    post_to_others(heard, CALL_FOR_STORY);
    hls_announce_stop(HLS_DEADLOCK_MESSAGE);
    hls_explain_stall(stderr);
    int64_t deadline = hls_nanoseconds(CLOCK_MONOTONIC) + SECONDS_FOR_STORIES * HLS_SECOND;
    for (int node = 1; node < heard; node++)
        fputs(await_story(node, deadline), stderr);
    if (heard < hls_nodes.count)
        fprintf(stderr, "  and %d more\n", hls_job->size - hls_nodes.first_ranks[heard]);
    if (hls_end_job)
        hls_end_job(EXIT_FAILURE);
    _exit(EXIT_FAILURE);
}

// A job in which node 0 merely naps now and then sees no wave.
static void lead_waves(struct state own, const struct news *heard) {
    static uint64_t earlier_own, earlier_sum;
    static bool has_asked;
    bool has_moved = own.digest != earlier_own;
    earlier_own = own.digest;
    if (has_moved || heard->awaited > 0)
        return;
    uint64_t sum = own.digest + heard->sum.digest;
    if (has_asked && sum == earlier_sum && own.under_way + heard->sum.under_way == 0)
        report();
    earlier_sum = has_asked ? sum : 0;
    has_asked = true;
    hls_line_lock();
    news = (struct news){.awaited = hls_nodes.count - 1};
    hls_line_unlock();
    post_to_others(hls_nodes.count, QUESTION);
}

// The news is read first: a frame that counts as arrived has then rung its bell, and a node looks
// at its ranks only after it has been asked.
void hls_stop_if_nodes_are_stalled(void) {
    hls_line_lock();
    struct news heard = news;
    struct hls_traffic traffic = hls_traffic;
    news.must_tell = false;
    hls_line_unlock();
    if (heard.must_tell)
        tell_story();
    uint64_t stillness = hls_nodes.own == 0 || heard.is_asked ? hls_stillness() : 0;
    if (!stillness)
        return;
    struct state own = {stillness + (traffic.begun + traffic.ended) * 0x9e3779b97f4a7c15,
                        (int64_t)(traffic.begun - traffic.ended)};
    if (hls_nodes.own == 0) {
        lead_waves(own, &heard);
        return;
    }
    hls_line_lock();
    news.is_asked = false;
    hls_line_unlock();
    post(0, ANSWER, own, "");
}
