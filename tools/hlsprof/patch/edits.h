// SPDX-License-Identifier: GPL-3.0-or-later
// Changes to sources, and their unified diff.
#pragma once

#include "tools/hlsprof/patch/source.h"

#include <stdio.h>

struct edits {
    struct edit {
        const struct source *source;
        size_t offset;
        int order; // Among those at one offset.
        const char *text;
    } * items;
    size_t count;
};

// Each newline of `text` becomes the kind that the source has.
void insert(struct edits *edits, const struct source *source, size_t offset, int order,
            const char *text);

size_t start_of_line(const struct source *source, size_t offset);
size_t start_of_next_line(const struct source *source, size_t offset);

void sort_edits(struct edits *edits);

// Takes sorted `struct edits`.
void write_diff(FILE *file, const void *edits);
