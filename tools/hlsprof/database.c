// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/database.h"

#include <err.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

EMBED(schema, "tools/hlsprof/schema.sql");

enum {
    LEAST_ROOM = 1 << 20 // Bytes, on a disk that is not full.
};

bool is_disk_full(const char *path) {
    struct statvfs disk;
    return statvfs(path, &disk) == 0 && disk.f_bavail * disk.f_frsize < LEAST_ROOM;
}

// SQLite does not say whether it was writing the run or a temporary table.
static _Noreturn void fail_for_room(sqlite3 *run) {
    const char *path = sqlite3_db_filename(run, "main");
    if (!sqlite3_db_readonly(run, "main") && is_disk_full(path))
        errx(EXIT_FAILURE, "cannot write %s: the disk is full; make room, or use -o", path);
    errx(EXIT_FAILURE, "cannot write temporary files in %s: the disk is full; make room, or set TMPDIR",
         getenv("SQLITE_TMPDIR") ?: getenv("TMPDIR") ?: "/var/tmp");
}

static _Noreturn void fail(sqlite3 *run) {
    if (sqlite3_errcode(run) == SQLITE_FULL)
        fail_for_room(run);
    const char *path = basename(sqlite3_db_filename(run, "main"));
    if (sqlite3_db_readonly(run, "main"))
        errx(EXIT_FAILURE, "%s is damaged (%s); remove it and record again", path,
             sqlite3_errmsg(run));
    errx(EXIT_FAILURE, "cannot write %s: %s", sqlite3_db_filename(run, "main"),
         sqlite3_errcode(run) == SQLITE_IOERR ? strerror(sqlite3_system_errno(run))
                                              : sqlite3_errmsg(run));
}

static void basename_in_sql(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    const char *path = (const char *)sqlite3_value_text(*arguments);
    sqlite3_result_text(call, path ? basename(path) : NULL, -1, SQLITE_TRANSIENT);
}

// SQLite gives some names a meaning, such as ":memory:" and "file:...", but none with a folder.
static sqlite3 *open_file(const char *path, int flags) {
    char *plain = sqlite3_mprintf("%s%s", *path == '/' ? "" : "./", path);
    sqlite3 *run;
    if (sqlite3_open_v2(plain, &run, flags, NULL) != SQLITE_OK)
        errx(EXIT_FAILURE, "cannot open %s: %s", path, strerror(sqlite3_system_errno(run)));
    sqlite3_free(plain);
    sqlite3_create_function(run, "basename", 1, SQLITE_UTF8, NULL, basename_in_sql, NULL, NULL);
    return run;
}

static bool is_run(sqlite3 *run) {
    return sqlite3_exec(run, "PRAGMA application_id", NULL, NULL, NULL) != SQLITE_NOTADB &&
           select_number(run, "PRAGMA application_id") == APPLICATION_ID;
}

static sqlite3 *open_or_refuse(const char *path, const char *remedy) {
    struct stat status;
    if (stat(path, &status) != 0)
        err(EXIT_FAILURE, "cannot open %s", path);
    sqlite3 *run = S_ISREG(status.st_mode) ? open_file(path, SQLITE_OPEN_READONLY) : NULL;
    if (!run || !is_run(run))
        errx(EXIT_FAILURE, "%s is not a recorded run; %s", path, remedy);
    int64_t version = select_number(run, "PRAGMA user_version");
    if (version > SCHEMA_VERSION)
        errx(EXIT_FAILURE,
             "%s has version %" PRId64 " of the format, and this hlsprof reads up to %d; use a "
             "newer HLS",
             path, version, SCHEMA_VERSION);
    return run;
}

// An older file lacks some tables and views, and gets empty ones in their place.
static void add_missing_tables(sqlite3 *run) {
    sqlite3 *blank;
    sqlite3_open(":memory:", &blank);
    execute(blank, schema);
    sqlite3_stmt *table = prepare(blank, "SELECT name, replace(sql, 'CREATE', 'CREATE TEMP') "
                                         "FROM sqlite_schema WHERE type IN ('table', 'view')");
    sqlite3_stmt *count = prepare(run, "SELECT count(*) FROM main.sqlite_schema WHERE name = ?");
    while (next_row(table)) {
        bool exists = next_row(with(count, "s", text_at(table, 0))) && number_at(count, 0);
        sqlite3_reset(count);
        if (!exists)
            execute(run, text_at(table, 1));
    }
    sqlite3_finalize(count);
    close_run(blank);
}

sqlite3 *open_run(const char *path) {
    sqlite3 *run = open_or_refuse(path, "make one with 'hlsprof record'");
    select_number(run, "SELECT count(*) FROM run, objects"); // No file lacks these, unless damaged.
    add_missing_tables(run);
    return run;
}

sqlite3 *open_run_to_replace(const char *path) {
    return open_or_refuse(path, "remove it, or name another output with -o");
}

sqlite3 *create_run(const char *path) {
    sqlite3 *run = open_file(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    // The file gets its final name only when it is whole, so it needs no journal.
    char *start = sqlite3_mprintf("PRAGMA journal_mode = OFF; BEGIN; PRAGMA application_id = %d;"
                                  "PRAGMA user_version = %d; %s",
                                  APPLICATION_ID, SCHEMA_VERSION, schema);
    execute(run, start);
    sqlite3_free(start);
    return run;
}

void close_run(sqlite3 *run) {
    for (sqlite3_stmt *statement; (statement = sqlite3_next_stmt(run, NULL));)
        sqlite3_finalize(statement);
    if (sqlite3_close(run) != SQLITE_OK)
        fail(run);
}

void execute(sqlite3 *run, const char *script) {
    if (sqlite3_exec(run, script, NULL, NULL, NULL) != SQLITE_OK)
        fail(run);
}

sqlite3_stmt *prepare(sqlite3 *run, const char *statement) {
    sqlite3_stmt *prepared;
    if (sqlite3_prepare_v2(run, statement, -1, &prepared, NULL) != SQLITE_OK)
        fail(run);
    return prepared;
}

sqlite3_stmt *with(sqlite3_stmt *statement, const char *types, ...) {
    sqlite3_reset(statement);
    va_list values;
    va_start(values, types);
    for (int number = 1; *types; types++, number++) {
        if (*types == 'i')
            sqlite3_bind_int(statement, number, va_arg(values, int));
        else if (*types == 'l')
            sqlite3_bind_int64(statement, number, va_arg(values, int64_t));
        else if (*types == 'd')
            sqlite3_bind_double(statement, number, va_arg(values, double));
        else
            sqlite3_bind_text(statement, number, va_arg(values, const char *), -1,
                              SQLITE_TRANSIENT);
    }
    va_end(values);
    return statement;
}

bool next_row(sqlite3_stmt *statement) {
    int result = sqlite3_step(statement);
    if (result != SQLITE_ROW && result != SQLITE_DONE)
        fail(sqlite3_db_handle(statement));
    return result == SQLITE_ROW;
}

int64_t select_number(sqlite3 *run, const char *query) {
    sqlite3_stmt *row = prepare(run, query);
    int64_t number = next_row(row) ? number_at(row, 0) : 0;
    sqlite3_finalize(row);
    return number;
}
