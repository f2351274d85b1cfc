// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/check/findings.h"

#include "runtime/check/check.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

struct finding {
    const char *line;
    struct target target;
    struct finding *_Atomic next;
    _Atomic unsigned counts[]; // By index.
};

// Only writers lock. The report may run while the job is being stopped.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct finding *_Atomic findings;

static bool is_same(struct target a, struct target b) {
    return strcmp(a.name, b.name) == 0 && a.is_block == b.is_block &&
           strcmp(a.site ?: "", b.site ?: "") == 0;
}

unsigned add_finding(const char *line, struct target target) {
    pthread_mutex_lock(&lock);
    struct finding *_Atomic *link = &findings;
    struct finding *finding;
    while ((finding = *link) &&
           !(strcmp(finding->line, line) == 0 && is_same(finding->target, target)))
        link = &finding->next;
    if (!finding) {
        finding = hls_allocate(1, sizeof *finding + hls_job->node_size * sizeof *finding->counts);
        finding->line = line;
        finding->target = target;
    }
    unsigned count = ++finding->counts[hls_current_index()];
    *link = finding;
    pthread_mutex_unlock(&lock);
    return count;
}

// Such as "rank 3" or "ranks 0-2,5".
static void print_ranks(FILE *stream, const struct finding *finding) {
    int writers = 0;
    for (int index = 0; index < hls_job->node_size; index++)
        writers += finding->counts[index] > 0;
    const char *separator = writers > 1 ? "ranks " : "rank ";
    for (int index = 0; index < hls_job->node_size; index++) {
        if (!finding->counts[index])
            continue;
        int first = index;
        while (index + 1 < hls_job->node_size && finding->counts[index + 1])
            index++;
        fprintf(stream, "%s%d", separator, hls_rank_of(first));
        if (index > first)
            fprintf(stream, "-%d", hls_rank_of(index));
        separator = ",";
    }
}

static void print_finding(const struct finding *finding) {
    const struct target *target = &finding->target;
    fputs("hlsrun: ", stderr);
    print_ranks(stderr, finding);
    fprintf(stderr, " wrote to %s'%s' outside 'single' at %s%s%s\n",
            target->is_block ? "a heap block of " : "", target->name, finding->line,
            target->site ? "; it was allocated in the 'single' at " : "", target->site ?: "");
}

bool hls_check_report(void) {
    hls_last_words = NULL;
    if (!findings)
        return false;
    for (const struct finding *finding = findings; finding; finding = finding->next)
        print_finding(finding);
    fputs("hlsrun: --check failed; move these writes into a 'single', or declare the variable "
          "'concurrent' if ranks write disjoint parts\n",
          stderr);
    return true;
}
