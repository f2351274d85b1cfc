// SPDX-License-Identifier: GPL-3.0-or-later
// A small table, as editors and spreadsheets save it: with commas, semicolons or tabs, with or
// without quotes, and with comments after '#'.
#pragma once

struct row {
    const char *path;
    int number; // Of its line.
    int count;  // Up to the last field that is not empty.
    char **fields;
};

struct sheet {
    struct row *rows; // Those that are not empty.
    int count;
};

// Stops if the file is no `what`, such as "memory file". It can read one sheet, which stays.
struct sheet read_sheet(const char *path, const char *what);

// Empty where the row has none.
static inline const char *field_at(const struct row *row, int position) {
    return position >= 0 && position < row->count ? row->fields[position] : "";
}

// Stops with the path and the line.
_Noreturn void reject(const struct row *row, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
