// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/advise/sheet.h"

#include "tools/hlsprof/advise/grow.h"

#include <err.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define PADDING " \t\"'"

enum {
    LARGEST_FILE = 1 << 16,
    LONGEST_CAUSE = 512
};

void reject(const struct row *row, const char *format, ...) {
    char cause[LONGEST_CAUSE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    errx(EXIT_FAILURE, "%s:%d: %s", row->path, row->number, cause);
}

// The first of these characters outside quotes, or else the end.
static char *find_unquoted(char *text, const char *wanted) {
    for (; *text && !strchr(wanted, *text); text++)
        if (*text == '"')
            text = strchr(text + 1, '"') ?: text;
    return text;
}

static char *strip(char *field) {
    size_t length = strlen(field);
    while (length > 0 && strchr(PADDING, field[length - 1]))
        field[--length] = '\0';
    return field + strspn(field, PADDING);
}

// The most frequent one, since a decimal comma or a remark may hold another.
static const char *separator_of(char *line) {
    static const char *const separators[] = {";", ",", "\t"};
    const char *best = *separators;
    int most = 0;
    for (size_t i = 0; i < sizeof separators / sizeof *separators; i++) {
        int count = 0;
        for (char *next = line; *(next = find_unquoted(next, separators[i])); next++)
            count += *next != '\t' || next == line || !strchr(",;\t", next[-1]);
        if (count > most) {
            most = count;
            best = separators[i];
        }
    }
    return best;
}

// ecoHMEM's own files end each line with a semicolon.
static void split(char *line, struct row *row) {
    char *end = find_unquoted(line, "#");
    while (end > line && strchr(" \t;", end[-1]))
        end--;
    *end = '\0';
    const char *separator = separator_of(line);
    for (bool is_last = false; !is_last; line = end + 1) {
        end = find_unquoted(line, separator);
        is_last = !*end;
        *end = '\0';
        *APPEND(row->fields, row->count) = strip(line);
    }
    while (row->count > 0 && !*row->fields[row->count - 1])
        row->count--;
}

struct sheet read_sheet(const char *path, const char *what) {
    static char text[LARGEST_FILE + 1];
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(text, 1, LARGEST_FILE, file) : 0;
    if (!file || ferror(file))
        err(EXIT_FAILURE, "cannot read the %s %s", what, path);
    if (!feof(file) || strlen(text) < length)
        errx(EXIT_FAILURE, "%s is not a %s, which is a few lines of text in UTF-8", path, what);
    fclose(file);
    struct sheet sheet = {0};
    char *rest = text + (strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
    const char *line_end = strchr(rest, '\n') ? "\n" : "\r";
    for (int number = 1; rest; number++) {
        char *line = strsep(&rest, line_end);
        *strchrnul(line, '\r') = '\0';
        struct row row = {.path = path, .number = number};
        split(line, &row);
        if (row.count > 0)
            *APPEND(sheet.rows, sheet.count) = row;
        else
            free(row.fields);
    }
    return sheet;
}
