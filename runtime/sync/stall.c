// SPDX-License-Identifier: LGPL-3.0-or-later
// A rank sleeps on its bell, and only a running thread can ring it. So if all bells have a sleeper
// and none has rung between two looks, only the ranks' other threads could still help. Those count
// as able to unless the rank's thread level bars them from MPI, or the kernel has them all asleep
// on a futex with no time-out.
#include "runtime/sync/stall.h"

#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/ranks.h"
#include "runtime/stacks/source.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_LINES = 20
};

struct testimony {
    const char *call;
    const void *code;
    struct hls_location location;
    char *reason;
};

static struct testimony *_Atomic testimonies; // One per index, once the job is stalled.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t testified = PTHREAD_COND_INITIALIZER;

void hls_excuse_rank(int index) {
    hls_bells[index].has_exited = true;
}

static int compare_ranks(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

void hls_print_ranks(FILE *text, int *ranks, int count) {
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    fputs(count == 1 ? "rank " : "ranks ", text);
    for (int first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && ranks[last + 1] == ranks[last] + 1)
            last++;
        fprintf(text, first > 0 ? ",%d" : "%d", ranks[first]);
        if (last > first)
            fprintf(text, "-%d", ranks[last]);
    }
}

// Bells only count up, so their sum changes when any rings. Returns 0 if a rank is awake.
static uint64_t sum_sleeping_bells(bool *threads_matter) {
    uint64_t sum = 0;
    for (int index = 0; index < hls_job->node_size; index++) {
        const struct hls_bell *bell = &hls_bells[index];
        if (bell->has_exited)
            continue;
        uint32_t state = bell->state;
        if (bell->sleepers == 0 || state % 2 == 0)
            return 0;
        *threads_matter |= !bell->sleeper_is_alone;
        sum += state;
    }
    return sum;
}

void hls_testify_if_asked(const struct hls_wait *wait) {
    if (!atomic_load_explicit(&testimonies, memory_order_acquire))
        return;
    HLS_OWN_BLOCKS;
    struct testimony own = {.call = wait->call ?: "the runtime", .code = hls_users_code(NULL)};
    hls_location_of(own.code, &own.location);
    size_t size;
    FILE *text = open_memstream(&own.reason, &size);
    if (wait->explain) {
        fputs(" for ", text);
        wait->explain(wait->subject, text);
    }
    fclose(text);
    pthread_mutex_lock(&lock);
    if (!testimonies[wait->index].call)
        testimonies[wait->index] = own;
    pthread_cond_signal(&testified);
    pthread_mutex_unlock(&lock);
    for (;;)
        pause();
}

static void hear_ranks(void) {
    testimonies = hls_allocate(hls_job->node_size, sizeof(struct testimony));
    for (int index = 0; index < hls_job->node_size; index++)
        hls_ring(index);
    pthread_mutex_lock(&lock);
    for (int index = 0; index < hls_job->node_size; index++)
        while (!hls_bells[index].has_exited && !testimonies[index].call)
            pthread_cond_wait(&testified, &lock);
}

static bool agree(const struct testimony *one, const struct testimony *other) {
    if (!one->call || !other->call)
        return one->call == other->call;
    return one->location.module == other->location.module &&
           one->location.offset == other->location.offset &&
           strcmp(one->reason, other->reason) == 0;
}

// Prints one line for the rank and those with the same story, and returns how many they are.
static int print_group(FILE *text, int first, bool *printed) {
    const struct testimony *story = &testimonies[first];
    int *ranks = hls_allocate(hls_job->node_size, sizeof *ranks);
    int count = 0;
    for (int index = first; index < hls_job->node_size; index++) {
        if (agree(story, &testimonies[index])) {
            printed[index] = true;
            ranks[count++] = hls_rank_of(index);
        }
    }
    fputs("  ", text);
    hls_print_ranks(text, ranks, count);
    free(ranks);
    if (story->call)
        fprintf(text, " wait%s in %s (%s)%s\n", count == 1 ? "s" : "", story->call,
                hls_source_line(story->code), story->reason);
    else
        fputs(count == 1 ? " has exited\n" : " have exited\n", text);
    return count;
}

void hls_explain_stall(FILE *text) {
    hear_ranks();
    bool *printed = hls_allocate(hls_job->node_size, sizeof *printed);
    int left = hls_job->node_size;
    for (int index = 0, lines = 0; left > 0 && lines < MOST_LINES; index++) {
        if (!printed[index]) {
            left -= print_group(text, index, printed);
            lines++;
        }
    }
    if (left > 0)
        fprintf(text, "  and %d more\n", left);
    free(printed);
}

uint64_t hls_stillness(void) {
    bool threads_matter = false;
    uint64_t bells = sum_sleeping_bells(&threads_matter);
    uint64_t naps = bells && threads_matter ? hls_rank_kind->count_naps() : bells;
    return naps ? (naps << 32) + bells : 0;
}

void hls_stop_if_stalled(void) {
    static uint64_t earlier;
    uint64_t stillness = hls_stillness();
    if (stillness && stillness == earlier) {
        hls_announce_stop(HLS_DEADLOCK_MESSAGE);
        hls_explain_stall(stderr);
        _exit(EXIT_FAILURE);
    }
    earlier = stillness;
}
