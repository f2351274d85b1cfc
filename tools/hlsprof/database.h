// SPDX-License-Identifier: GPL-3.0-or-later
// A recorded run is one SQLite file with the tables of schema.sql. A failure in any function here
// ends the program with a line that names the file.
#pragma once

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

#if SQLITE_VERSION_NUMBER < 3034000
#error "hlsprof needs SQLite 3.34 or later"
#endif

enum {
    APPLICATION_ID = 0x484c5350, // "HLSP"
    SCHEMA_VERSION = 1
};

// Declares `name`, a string with the contents of a file.
#define EMBED(name, path)                                                      \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n" \
            ".popsection");                                                    \
    extern const char(name)[] __attribute__((visibility("hidden")))

// Read-only. Like every connection, it has the SQL function basename(path). Refuses a file that is
// not a run, or that a newer hlsprof wrote.
sqlite3 *open_run(const char *path);

// The same, for a file that the user has named as the output.
sqlite3 *open_run_to_replace(const char *path);

// Makes the empty tables in a new file, within a transaction that the caller commits.
sqlite3 *create_run(const char *path);

void close_run(sqlite3 *run);

// The one that holds this file or folder.
bool is_disk_full(const char *path);

// Runs any number of statements.
void execute(sqlite3 *run, const char *script);

sqlite3_stmt *prepare(sqlite3 *run, const char *statement);

// Restarts the statement with new parameters, one for each letter of `types`: 'i' takes an int,
// 'l' a 64-bit integer, 'd' a double, and 's' a string or NULL. Returns the statement.
sqlite3_stmt *with(sqlite3_stmt *statement, const char *types, ...);

// Returns false after the last row.
bool next_row(sqlite3_stmt *statement);

// The first column of the first row, or 0.
int64_t select_number(sqlite3 *run, const char *query);

// NULL for SQL's NULL.
static inline const char *text_at(sqlite3_stmt *row, int column) {
    return (const char *)sqlite3_column_text(row, column);
}

static inline int64_t number_at(sqlite3_stmt *row, int column) {
    return sqlite3_column_int64(row, column);
}
