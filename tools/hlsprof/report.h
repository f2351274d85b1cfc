// SPDX-License-Identifier: GPL-3.0-or-later
// The sections of the text report, and what they print with.
#pragma once

#include "tools/hlsprof/database.h"

enum {
    MOST_LISTED = 20 // Objects in a section.
};

void report_misses(sqlite3 *run);
void report_contention(sqlite3 *run);
void report_counters(sqlite3 *run);

// Writes the page that shows `json`, the output of `report --json`.
void write_page(const char *path, const char *json);

// Like printf, except that no control character of an argument reaches the terminal. Ends the line.
void print_line(const char *format, ...) __attribute__((format(printf, 1, 2)));
