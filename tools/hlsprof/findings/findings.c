// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/findings/findings.h"

#include "runtime/storage/budget.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

EMBED(tables, "tools/hlsprof/findings/findings.sql");
EMBED(sight, "tools/hlsprof/findings/sight.sql");

void analyse_misses(sqlite3 *run) {
    execute(run, sight);
}

void begin_finding(struct findings *findings, const char *subject, const char *gain) {
    next_row(with(findings->insert_finding, "sss", findings->topic, subject, gain));
}

void begin_remark(struct findings *findings) {
    begin_finding(findings, NULL, NULL);
}

void add_line(struct findings *findings, const char *style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    next_row(with(findings->insert_line, "ss", style, text));
    sqlite3_free(text);
}

static bool has_measured(struct findings *findings, const char *name) {
    return next_row(
        with(prepare(findings->run, "SELECT 1 FROM measurements WHERE name = ?"), "s", name));
}

static void find_faults_of_run(struct findings *findings) {
    int status = (int)select_number(findings->run, "SELECT status FROM run");
    if (status != 0) {
        begin_remark(findings);
        add_line(findings, WARNING,
                 "The job failed with status %d, so what it did not reach is missing here. Mend "
                 "it and record again.",
                 status);
    }
    if (!has_measured(findings, "share")) {
        begin_remark(findings);
        add_line(findings, PROSE,
                 "The ranks were not compared. To see what to share, record with --share.");
    }
}

static void find_misses(struct findings *findings) {
    analyse_misses(findings->run);
    if (select_number(findings->run, "SELECT is_too_poor FROM sight")) {
        begin_remark(findings);
        add_line(findings, WARNING,
                 "Many of the program's accesses were not seen, so these misses cannot guide a "
                 "placement. Build all code that uses the data with 'hlscc --profile'.");
        return;
    }
    sqlite3_stmt *row = prepare(
        findings->run,
        "SELECT label, printf('has %.0f%% of the misses of %s', 100.0 * (loads + stores) /"
        "  (SELECT sum(loads + stores) FROM misses), text) "
        "FROM missed_cache, misses JOIN objects ON id = object JOIN labels USING (object) "
        "WHERE placement IS NOT NULL AND loads + stores > 0 ORDER BY loads + stores DESC, id");
    if (!next_row(row))
        return;
    begin_finding(findings, text_at(row, 0), text_at(row, 1));
    add_line(findings, PROSE, "On a machine with faster memory, this plans what fits there:");
    add_line(findings, CODE, "hlsprof advise %s -o app.place", findings->quoted_path);
}

static void find_contention(struct findings *findings) {
    sqlite3_stmt *row = prepare(
        findings->run, "SELECT label || ' in ' || function, printf('could wait up to %.0f%% less',"
                       "  100 - 100 / relative), relative, remedy, line "
                       "FROM remedies JOIN labels USING (object) WHERE remedy IS NOT NULL "
                       "ORDER BY samples * (relative - 1) DESC, object");
    bool has_remedy = false;
    for (; next_row(row); has_remedy = true) {
        begin_finding(findings, text_at(row, 0), text_at(row, 1));
        add_line(findings, PROSE, "Loads take %.2f times as long as when idle. %s",
                 sqlite3_column_double(row, 2), text_at(row, 3));
        if (text_at(row, 4))
            add_line(findings, CODE, "%s", text_at(row, 4));
    }
    if (has_remedy)
        return;
    sqlite3 *run = findings->run;
    begin_remark(findings);
    if (select_number(run, "SELECT max(relative > high_latency) FROM machine_latency, thresholds"))
        add_line(findings, WARNING, "Ranks contend for memory.");
    if (select_number(run, "SELECT count(verdict) FROM contention"))
        add_line(findings, PROSE, "No object with enough samples suffers from contention.");
    else if (select_number(run,
                           "SELECT EXISTS (SELECT * FROM probes) > EXISTS (SELECT * FROM samples)"))
        add_line(findings, PROSE,
                 "For a verdict on each object, build with 'hlscc --profile' and add --cache.");
    else
        add_line(findings, PROSE,
                 "No verdict: of %ld samples, %ld were loads from memory, and no function has %ld "
                 "usable ones of one object. Record a longer run, or sample more often.",
                 select_number(run, "SELECT total(count) FROM samples"),
                 select_number(run, "SELECT total(count) FROM samples WHERE source != 'other'"),
                 select_number(run, "SELECT least_samples FROM thresholds"));
}

static char *quote_for_shell(const char *path) {
    const char *folder = *path == '-' ? "./" : "";
    const char *next = path;
    while (isalnum((unsigned char)*next) || (*next && strchr("_-+./:", *next)))
        next++;
    if (!*next)
        return sqlite3_mprintf("%s%s", folder, path);
    sqlite3_str *quoted = sqlite3_str_new(NULL);
    sqlite3_str_appendf(quoted, "'%s", folder);
    for (next = path; *next; next++)
        sqlite3_str_appendf(quoted, *next == '\'' ? "'\\%c'" : "%c", *next);
    sqlite3_str_appendall(quoted, "'");
    return sqlite3_str_finish(quoted);
}

static void size_text_in_sql(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    sqlite3_result_text(call, hls_size_text(sqlite3_value_int64(*arguments)).text, -1,
                        SQLITE_TRANSIENT);
}

void name_objects(sqlite3 *run) {
    sqlite3_create_function(run, "size_text", 1, SQLITE_UTF8, NULL, size_text_in_sql, NULL, NULL);
    execute(run, tables);
}

void make_findings(sqlite3 *run, const char *path) {
    static const struct {
        const char *measurement;
        void (*find)(struct findings *findings);
    } topics[] = {{"share", find_sharing}, {"cache", find_misses}, {"latency", find_contention}};

    name_objects(run);
    char *quoted_path = quote_for_shell(path);
    struct findings findings = {
        run, "run", quoted_path, prepare(run, "INSERT INTO findings VALUES (NULL, ?, ?, ?)"),
        prepare(run, "INSERT INTO finding_lines SELECT NULL, max(id), ?, ? FROM findings")};
    find_faults_of_run(&findings);
    for (size_t i = 0; i < sizeof topics / sizeof *topics; i++) {
        findings.topic = topics[i].measurement;
        if (has_measured(&findings, findings.topic))
            topics[i].find(&findings);
    }
    sqlite3_free(quoted_path);
}
