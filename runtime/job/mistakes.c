// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/job/mistakes.h"

#include "runtime/job/common.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_TEXT = 1000
};

struct mistake {
    const char *text;
    struct mistake *_Atomic next;
    _Atomic unsigned counts[]; // By index.
};

enum hls_checks hls_checks;

// Only writers lock. The report may run while the job is being stopped.
HLS_DEFINE_COMMON_LOCK(lock);
HLS_COMMON static struct mistake *_Atomic mistakes;
HLS_COMMON static struct mistake *_Atomic *end_of_mistakes = &mistakes;
HLS_COMMON static void *mistakes_by_text;

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void report_before_stopping(void) {
    hls_report_mistakes();
}

static unsigned count_mistake(int index, const char *text) {
    HLS_OWN_BLOCKS;
    pthread_mutex_lock(&lock);
    struct mistake **known = tfind(&text, &mistakes_by_text, compare_texts);
    struct mistake *mistake =
        known ? *known
              : hls_allocate_common(1,
                                    sizeof *mistake + hls_job->node_size * sizeof *mistake->counts);
    unsigned count = ++mistake->counts[index];
    if (!known) {
        mistake->text = hls_common_copy(text);
        hls_insert_common(mistake, &mistakes_by_text, compare_texts);
        *end_of_mistakes = mistake;
        end_of_mistakes = &mistake->next;
        hls_last_words = report_before_stopping;
    }
    pthread_mutex_unlock(&lock);
    return count;
}

unsigned hls_mistake(int index, const char *format, ...) {
    char text[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (hls_checks != HLS_CHECKS_EXACT)
        hls_stop(EXIT_FAILURE, "rank %d %s", hls_rank_of(index), text);
    return count_mistake(index, text);
}

// Such as "rank 3" or "ranks 0-2,5".
static void print_ranks(const struct mistake *mistake) {
    int culprits = 0;
    for (int index = 0; index < hls_job->node_size; index++)
        culprits += mistake->counts[index] > 0;
    const char *separator = culprits > 1 ? "ranks " : "rank ";
    for (int index = 0; index < hls_job->node_size; index++) {
        if (!mistake->counts[index])
            continue;
        int first = index;
        while (index + 1 < hls_job->node_size && mistake->counts[index + 1] &&
               hls_rank_of(index + 1) == hls_rank_of(index) + 1)
            index++;
        fprintf(stderr, "%s%d", separator, hls_rank_of(first));
        if (index > first)
            fprintf(stderr, "-%d", hls_rank_of(index));
        separator = ",";
    }
}

bool hls_report_mistakes(void) {
    hls_last_words = NULL;
    for (const struct mistake *mistake = mistakes; mistake; mistake = mistake->next) {
        fprintf(stderr, "%s: ", hls_speaker);
        print_ranks(mistake);
        fprintf(stderr, " %s\n", mistake->text);
    }
    return mistakes;
}
