// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/patch/edits.h"

#include "runtime/job/tree.h"
#include "tools/hlsprof/advise/grow.h"

#include <sqlite3.h>
#include <string.h>

enum {
    CONTEXT = 3 // Lines.
};

struct hunk {
    sqlite3_str *text;
    int old_count, new_count;
};

void insert(struct edits *edits, const struct source *source, size_t offset, int order,
            const char *text) {
    *APPEND(edits->items, edits->count) = (struct edit){source, offset, order, text};
}

size_t start_of_line(const struct source *source, size_t offset) {
    while (offset > 0 && source->text[offset - 1] != '\n')
        offset--;
    return offset;
}

size_t start_of_next_line(const struct source *source, size_t offset) {
    const char *end = strchrnul(source->text + offset, '\n');
    return end + (*end == '\n') - source->text;
}

static int compare_edits(const void *left, const void *right) {
    const struct edit *a = left, *b = right;
    return strcmp(a->source->name, b->source->name) ?: HLS_COMPARE(a->offset, b->offset) ?: HLS_COMPARE(a->order, b->order) ?: strcmp(a->text, b->text);
}

void sort_edits(struct edits *edits) {
    if (edits->count > 0)
        qsort(edits->items, edits->count, sizeof *edits->items, compare_edits);
}

static void add_lines(struct hunk *hunk, char mark, const char *text, const char *end) {
    for (const char *next; text < end; text = next) {
        const char *newline = memchr(text, '\n', end - text);
        next = newline ? newline + 1 : end;
        sqlite3_str_appendf(hunk->text, "%c%.*s%s", mark, (int)(next - text), text,
                            newline ? "" : "\n\\ No newline at end of file\n");
        hunk->old_count += mark != '+';
        hunk->new_count += mark != '-';
    }
}

// `line` ends in a newline.
static const char *find_line(const char *text, const char *end, const char *line, size_t length) {
    for (; (size_t)(end - text) >= length; text = strchr(text, '\n') + 1)
        if (memcmp(text, line, length) == 0)
            return text;
    return NULL;
}

// Adds the line from `start` to `stop` with the edits that are in it, and returns the next edit.
static const struct edit *add_edited_line(struct hunk *hunk, const struct edit *edit,
                                          const struct edit *end, size_t start, size_t stop) {
    const struct source *source = edit->source;
    const char *old = source->text + start, *newline = strstr(source->text, "\r\n") ? "\r\n" : "\n";
    bool is_open = stop == source->size && (stop == start || source->text[stop - 1] != '\n');
    sqlite3_str *edited = sqlite3_str_new(NULL);
    size_t done = start;
    for (; edit < end && edit->source == source && edit->offset < stop + is_open; edit++) {
        sqlite3_str_append(edited, source->text + done, (int)(edit->offset - done));
        done = edit->offset;
        for (const char *next = edit->text; *next; next++)
            sqlite3_str_appendall(edited, *next == '\n' ? newline : (char[]){*next, '\0'});
    }
    sqlite3_str_append(edited, source->text + done, (int)(stop - done));
    size_t length = stop - start;
    const char *text = sqlite3_str_value(edited), *text_end = text + sqlite3_str_length(edited);
    const char *kept = is_open ? NULL : find_line(text, text_end, old, length);
    if (kept) {
        add_lines(hunk, '+', text, kept);
        add_lines(hunk, ' ', old, old + length);
        add_lines(hunk, '+', kept + length, text_end);
    } else {
        add_lines(hunk, '-', old, old + length);
        add_lines(hunk, '+', text, text_end);
    }
    sqlite3_free(sqlite3_str_finish(edited));
    return edit;
}

static int count_lines(const struct source *source, size_t start, size_t stop) {
    int count = 0;
    for (; start < stop; start++)
        count += source->text[start] == '\n';
    return count;
}

// `growth` is by how many lines the hunks before have lengthened the file.
static const struct edit *write_hunk(FILE *file, const struct edit *edit, const struct edit *end,
                                     int *growth) {
    const struct source *source = edit->source;
    struct hunk hunk = {.text = sqlite3_str_new(NULL)};
    size_t done = start_of_line(source, edit->offset);
    for (int i = 0; i < CONTEXT && done > 0; i++)
        done = start_of_line(source, done - 1);
    int first_line = 1 + count_lines(source, 0, done);
    while (edit < end && edit->source == source &&
           count_lines(source, done, edit->offset) <= 2 * CONTEXT) {
        size_t start = start_of_line(source, edit->offset);
        add_lines(&hunk, ' ', source->text + done, source->text + start);
        done = start_of_next_line(source, start);
        edit = add_edited_line(&hunk, edit, end, start, done);
    }
    size_t stop = done;
    for (int i = 0; i < CONTEXT; i++)
        stop = start_of_next_line(source, stop);
    add_lines(&hunk, ' ', source->text + done, source->text + stop);
    char *text = sqlite3_str_finish(hunk.text);
    fprintf(file, "@@ -%d,%d +%d,%d @@\n%s", first_line, hunk.old_count, first_line + *growth,
            hunk.new_count, text);
    sqlite3_free(text);
    *growth += hunk.new_count - hunk.old_count;
    return edit;
}

void write_diff(FILE *file, const void *edits) {
    const struct edit *edit = ((const struct edits *)edits)->items;
    for (const struct edit *end = edit + ((const struct edits *)edits)->count; edit < end;) {
        const struct source *source = edit->source;
        const char *name_end = strchr(source->name, ' ') ? "\t" : "";
        fprintf(file, "--- a/%1$s%2$s\n+++ b/%1$s%2$s\n", source->name, name_end);
        for (int growth = 0; edit < end && edit->source == source;)
            edit = write_hunk(file, edit, end, &growth);
    }
}
