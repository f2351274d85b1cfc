// SPDX-License-Identifier: GPL-3.0-or-later
// What a run means for its user, in words. The text and the page only lay these findings out, so
// they cannot disagree. The tables are those of findings.sql.
#pragma once

#include "tools/hlsprof/database.h"

// `path` is how the user named the run, for the commands that the findings suggest.
void make_findings(sqlite3 *run, const char *path);

// Makes the tables alone, with their labels and families but no findings.
void name_objects(sqlite3 *run);

// Makes the table `sight` of sight.sql.
void analyse_misses(sqlite3 *run);

// For the files of this folder.

struct findings {
    sqlite3 *run;
    const char *topic;
    const char *quoted_path; // As a shell would take it.
    sqlite3_stmt *insert_finding, *insert_line;
};

// The lines that are added after these belong to them.
void begin_finding(struct findings *findings, const char *subject, const char *gain);
void begin_remark(struct findings *findings);

#define PROSE "prose"
#define WARNING "warning"
#define CODE "code"
#define ITEM "item" // Of a list that the prose before it begins.
void add_line(struct findings *findings, const char *style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void find_sharing(struct findings *findings);
