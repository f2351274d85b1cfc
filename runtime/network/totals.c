// SPDX-License-Identifier: LGPL-3.0-or-later
// --report for a job that spans nodes.
#include "runtime/job/memory.h"
#include "runtime/network/nodes.h"
#include "runtime/report/report.h"
#include "runtime/storage/budget.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

struct tally {
    char name[112];
    uint64_t copies;
    uint64_t saved;
};

static struct tally tally_of(const struct hls_definition *definition) {
    struct hls_savings savings = hls_savings_of(definition);
    struct tally tally = {.copies = savings.copies, .saved = savings.bytes};
    snprintf(tally.name, sizeof tally.name, "%s", definition->descriptor->name);
    return tally;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const struct tally *)left)->name, ((const struct tally *)right)->name);
}

static void print_sums(struct tally *tallies, size_t count) {
    qsort(tallies, count, sizeof *tallies, compare_names);
    int width = strlen("variable");
    for (size_t i = 0; i < count; i++)
        width = MAX(width, (int)strlen(tallies[i].name));
    dprintf(
        STDERR_FILENO,
        "hlsrun: that was the first node; summed over %d ranks on %d nodes\n  %-*s  %8s  %10s\n",
        hls_job->size, hls_nodes.count, width, "variable", "copies", "saved");
    uint64_t saved = 0;
    for (struct tally *tally = tallies; tally < tallies + count; tally++) {
        if (tally + 1 < tallies + count && compare_names(tally, tally + 1) == 0) {
            tally[1].copies += tally->copies;
            tally[1].saved += tally->saved;
            continue;
        }
        dprintf(STDERR_FILENO, "  %-*s  %8" PRIu64 "  %10s\n", width, tally->name, tally->copies,
                hls_size_text(tally->saved).text);
        saved += tally->saved;
    }
    dprintf(STDERR_FILENO, "  saved in the job: %s (%" PRIu64 " bytes)\n",
            hls_size_text(saved).text, saved);
}

void hls_nodes_report(void) {
    if (hls_nodes.own == 0)
        hls_print_report();
    if (!hls_spans_nodes())
        return;
    struct tally *own = NULL;
    size_t count = 0;
    for (const struct hls_definition *definition = hls_definitions; definition;
         definition = definition->next) {
        own = hls_resize(own, count + 1, sizeof *own);
        own[count++] = tally_of(definition);
    }
    size_t bytes;
    struct tally *all = hls_nodes_collect(own, count * sizeof *own, &bytes);
    if (all && bytes > 0)
        print_sums(all, bytes / sizeof *all);
    free(all);
    free(own);
}
