// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/report/report.h"

#include "runtime/job/job.h"
#include "runtime/kinds/memories.h"
#include "runtime/storage/budget.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define ROW "  %-*s  %-16s  %10s  %10s  %6s  %-9s  %10s\n"

struct hls_savings hls_savings_of(const struct hls_definition *definition) {
    struct hls_savings savings = {0};
    for (int i = 0; i < hls_instance_count(definition->descriptor->scope); i++) {
        const struct hls_copy *copy = &definition->copies[i];
        if (!copy->start)
            continue;
        uint64_t heap = copy->heap.peak_bytes;
        savings.copies++;
        savings.largest_heap = MAX(savings.largest_heap, heap);
        savings.bytes += (definition->descriptor->size + heap) * (copy->users - 1);
    }
    return savings;
}

// Returns the bytes saved.
static uint64_t print_variable(const struct hls_definition *definition, int name_width) {
    const struct hls_variable *variable = definition->descriptor;
    struct hls_savings savings = hls_savings_of(definition);
    char count[16];
    snprintf(count, sizeof count, "%d", savings.copies);
    dprintf(STDERR_FILENO, ROW, name_width, variable->name, hls_scope_name(variable->scope),
            hls_size_text(variable->size).text, hls_size_text(savings.largest_heap).text, count,
            hls_kind_name(definition->preference.kind & HLS_KIND_MASK),
            hls_size_text(savings.bytes).text);
    return savings.bytes;
}

static void print_variables(void) {
    if (!hls_definitions) {
        dprintf(STDERR_FILENO, "%s: the program has no HLS variables\n", hls_speaker);
        return;
    }
    int name_width = strlen("variable");
    for (const struct hls_definition *definition = hls_definitions; definition;
         definition = definition->next)
        name_width = MAX(name_width, (int)strlen(definition->descriptor->name));
    dprintf(STDERR_FILENO, "%s: HLS variables of %d rank%s\n" ROW, hls_speaker, hls_job->node_size,
            hls_job->node_size > 1 ? "s" : "", name_width, "variable", "scope", "size", "heap",
            "copies", "kind", "saved");
    uint64_t saved = 0;
    for (const struct hls_definition *definition = hls_definitions; definition;
         definition = definition->next)
        saved += print_variable(definition, name_width);
    dprintf(STDERR_FILENO, "  saved in all: %s (%" PRIu64 " bytes)\n", hls_size_text(saved).text,
            saved);
}

void hls_print_report(void) {
    print_variables();
    hls_print_census();
}
