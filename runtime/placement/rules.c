// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/placement/rules.h"

#include "runtime/job/tree.h"
#include "runtime/stacks/inspector.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *file_name;
static struct hls_line *lines;
static size_t line_count;
static struct hls_preference **preferences; // By line.

static bool has_range(const struct hls_line *line) {
    return line->start > 0 || line->end < SIZE_MAX;
}

static struct hls_rule *rule_for(const struct hls_line *line) {
    return line->variable ? hls_rule_for_variable(line) : hls_rule_for_stack(line);
}

// Two static variables can have one name, and two calls one line, so a tool may repeat an object.
static struct hls_preference *add_whole(const struct hls_line *line) {
    struct hls_rule *rule = rule_for(line);
    if (!rule->line) {
        rule->line = line;
        rule->preference.name = line->text;
        rule->preference.kind = line->kind;
    } else if (rule->line->kind != line->kind) {
        dprintf(STDERR_FILENO, "hlsrun: %s:%d: line %d places '%s' already; this one is ignored\n",
                file_name, line->number, rule->line->number, line->text);
    }
    return &rule->preference;
}

static struct hls_preference *add_part(const struct hls_line *line) {
    struct hls_rule *rule = rule_for(line);
    struct hls_preference *part = hls_allocate(1, sizeof *part);
    *part = (struct hls_preference){line->text, line->kind, .next_part = rule->preference.parts,
                                    .start = line->start, .end = line->end};
    if (!rule->preference.name)
        rule->preference.name =
            hls_format("%.*s", (int)(strrchr(line->text, '[') - line->text), line->text);
    return rule->preference.parts = part;
}

static int compare_backwards(const void *left, const void *right) {
    const struct hls_line *a = &lines[*(const size_t *)left];
    const struct hls_line *b = &lines[*(const size_t *)right];
    return HLS_COMPARE(b->start, a->start) ?: b->number - a->number;
}

bool hls_load_rules(const char *path) {
    file_name = hls_format("%s", path);
    lines = hls_read_placement(path, &line_count);
    preferences = hls_allocate(line_count, sizeof(struct hls_preference *));
    size_t *ranges = hls_allocate(line_count, sizeof *ranges);
    size_t range_count = 0;
    bool has_stacks = false;
    for (size_t i = 0; i < line_count; i++) {
        has_stacks |= !lines[i].variable;
        if (has_range(&lines[i]))
            ranges[range_count++] = i;
        else
            preferences[i] = add_whole(&lines[i]);
    }
    // Each goes to the front of its rule's list.
    qsort(ranges, range_count, sizeof *ranges, compare_backwards);
    for (size_t i = 0; i < range_count; i++)
        preferences[ranges[i]] = add_part(&lines[ranges[i]]);
    free(ranges);
    if (line_count > 0)
        hls_inspector_start();
    else
        dprintf(STDERR_FILENO, "hlsrun: %s lists no object, so it places nothing\n", path);
    return has_stacks;
}

void hls_placement_finish(void) {
    for (size_t i = 0; i < line_count; i++) {
        const struct hls_line *line = &lines[i];
        if (preferences[i]->was_used)
            continue;
        const char *cause = "no block came from there; build with -g, and check the line numbers";
        if (rule_for(line)->preference.was_used)
            cause = "the range is past the object's end or within another range";
        else if (line->variable)
            cause = "the program has no such variable that is HLS or writable, or is stripped";
        dprintf(STDERR_FILENO, "hlsrun: %s:%d: '%s' matched nothing: %s\n", file_name, line->number,
                line->text, cause);
    }
}
