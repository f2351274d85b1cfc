// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/report.h"

#include "tools/hlsprof/commands.h"

#include <ctype.h>
#include <err.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

EMBED(analysis, "tools/hlsprof/analysis.sql");
EMBED(json_query, "tools/hlsprof/json.sql");

static const struct section {
    const char *measurement;
    const char *title;
    void (*print)(sqlite3 *run);
} sections[] = {
    {"share", "What to share", report_sharing},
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

static void print_text(sqlite3 *run) {
    print_heading(run);
    sqlite3_stmt *how = prepare(run, "SELECT method, detail FROM measurements WHERE name = ?");
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
        if (!next_row(with(how, "s", sections[i].measurement)))
            continue;
        putchar('\n');
        print_line("%s (%s: %s)", sections[i].title, text_at(how, 0), text_at(how, 1));
        sections[i].print(run);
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
    if (page || wants_json)
        write_json(run, page, wants_json);
    else
        print_text(run);
    close_run(run);
    return EXIT_SUCCESS;
}
