// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/report.h"

#include "tools/hlsprof/commands.h"
#include "tools/hlsprof/findings/findings.h"

#include <ctype.h>
#include <err.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

EMBED(analysis, "tools/hlsprof/analysis.sql");
EMBED(json_query, "tools/hlsprof/json.sql");

static const struct section {
    const char *measurement;
    const char *title;
    void (*print)(sqlite3 *run); // The figures, which come before the findings.
} sections[] = {
    {"share", "What to share", NULL},
    {"cache", "Last-level cache misses", report_misses},
    {"latency", "Contention for memory", report_contention},
    {"counters", "Counters", report_counters},
};

void print_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line;
    if (vasprintf(&line, format, arguments) < 0)
        err(EXIT_FAILURE, "cannot make the report");
    va_end(arguments);
    for (const char *next = line; *next; next++)
        putchar(iscntrl((unsigned char)*next) ? '?' : *next);
    putchar('\n');
    free(line);
}

static void print_heading(sqlite3 *run) {
    sqlite3_stmt *row = prepare(run, "SELECT command, ranks, (SELECT count(*) FROM nodes), seconds,"
                                     "  status, partial FROM run");
    while (next_row(row)) {
        print_line("%s", text_at(row, 0));
        if (number_at(row, 1) == 0) // It was imported.
            continue;
        print_line("%s rank%s on %s node%s, %.1f s, exit status %s", text_at(row, 1),
                   number_at(row, 1) == 1 ? "" : "s", text_at(row, 2),
                   number_at(row, 2) == 1 ? "" : "s", sqlite3_column_double(row, 3),
                   text_at(row, 4));
        if (number_at(row, 5))
            puts("PARTIAL: the figures cover the run only up to where its data ends.");
    }
    for (row = prepare(run, "SELECT text FROM notes"); next_row(row);)
        print_line("Note: %s.", text_at(row, 0));
}

static void print_findings(sqlite3 *run, const char *topic) {
    sqlite3_stmt *finding =
        prepare(run, "SELECT id, subject, gain FROM findings WHERE topic = ? ORDER BY id");
    sqlite3_stmt *line =
        prepare(run, "SELECT style, text FROM finding_lines WHERE finding = ? ORDER BY id");
    for (with(finding, "s", topic); next_row(finding);) {
        putchar('\n');
        if (text_at(finding, 1))
            print_line("%s: %s", text_at(finding, 1), text_at(finding, 2));
        for (with(line, "l", number_at(finding, 0)); next_row(line);) {
            const char *style = text_at(line, 0);
            bool is_inset = strcmp(style, CODE) == 0 || strcmp(style, ITEM) == 0;
            print_line("%*s%s", (text_at(finding, 1) ? 4 : 2) + 4 * is_inset, "", text_at(line, 1));
        }
    }
}

static void print_text(sqlite3 *run) {
    print_heading(run);
    print_findings(run, "run");
    sqlite3_stmt *how = prepare(run, "SELECT method, detail FROM measurements WHERE name = ?");
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
        if (!next_row(with(how, "s", sections[i].measurement)))
            continue;
        putchar('\n');
        print_line("%s (%s: %s)", sections[i].title, text_at(how, 0), text_at(how, 1));
        if (sections[i].print)
            sections[i].print(run);
        print_findings(run, sections[i].measurement);
    }
}

static void write_json(sqlite3 *run, const char *page, bool prints) {
    for (sqlite3_stmt *row = prepare(run, json_query); next_row(row);) {
        if (page)
            write_page(page, text_at(row, 0));
        if (prints)
            puts(text_at(row, 0));
    }
}

int report_command(int argc, char **argv) {
    static const struct option options[] = {{"json", no_argument, NULL, 'j'},
                                            {"html", required_argument, NULL, 'H'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    bool wants_json = false;
    const char *page = NULL;
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if (option == 'j')
            wants_json = true;
        else if (option == 'H')
            page = optarg;
        else if (option == 'h')
            show_help();
        else
            refuse_option(option, argv);
    }
    if (argc - optind != 1)
        errx(USAGE_STATUS, "report takes one recorded run, as in 'hlsprof report run.db%s'",
             page ? " --html run.html" : "");
    sqlite3 *run = open_run(argv[optind]);
    execute(run, analysis);
    make_findings(run, argv[optind]);
    if (page || wants_json)
        write_json(run, page, wants_json);
    else
        print_text(run);
    close_run(run);
    return EXIT_SUCCESS;
}
