// SPDX-License-Identifier: GPL-3.0-or-later
// The command: says what is shared and what is not, and writes the port as a unified diff.
#include "runtime/job/memory.h"
#include "runtime/storage/budget.h"
#include "tools/hlsprof/commands.h"
#include "tools/hlsprof/findings/findings.h"
#include "tools/hlsprof/output.h"
#include "tools/hlsprof/patch/edits.h"
#include "tools/hlsprof/patch/port.h"
#include "tools/hlsprof/report.h"

#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

EMBED(peak_query, "tools/hlsprof/patch/peak.sql");

static void refuse_unfit_run(sqlite3 *run, const char *path) {
    if (!select_number(run, "SELECT count(*) FROM measurements WHERE name = 'writes'"))
        errx(EXIT_FAILURE, "%s does not say which statements write; record with --share --writes",
             path);
    if (select_number(run, "SELECT partial FROM run"))
        errx(EXIT_FAILURE,
             "the job of %s ended early, so its writes are not all known; mend it and record again",
             path);
    if (select_number(run, "SELECT ranks < 2 FROM run"))
        errx(EXIT_FAILURE, "%s has one rank, so nothing was compared; record two or more", path);
    if (!select_number(run, "SELECT count(*) FROM sources"))
        errx(EXIT_FAILURE,
             "%s names no sources; build the program with -g, and record where they are", path);
}

static void summarise(const struct port *port, sqlite3 *run) {
    int64_t trifles = 0, bytes_of_trifles = 0;
    sqlite3_stmt *row =
        prepare(run, "SELECT family, saved, is_trifle FROM families ORDER BY saved DESC, family");
    while (next_row(row)) {
        const struct object *object = &port->objects[labs(number_at(row, 0))];
        const struct family *family = number_at(row, 0) > 0 ? object->family : NULL;
        const struct hls_size_text saved = hls_size_text(number_at(row, 1));
        if (is_shared(family) && family->id == number_at(row, 0)) {
            print_line("Shared: %s, which saves %s.", family->label, saved.text);
        } else if (is_shared(family)) {
            continue; // Another variable's single allocates it.
        } else if (number_at(row, 2)) {
            trifles++;
            bytes_of_trifles += number_at(row, 1);
        } else {
            print_line("Left alone: %s (%s): %s.", family ? family->label : object->label,
                       saved.text, family ? family->obstacle : "it is equal only in part");
        }
    }
    if (trifles > 0)
        print_line("Left alone: %ld more (%s), each under 1%% of the peak.", trifles,
                   hls_size_text(bytes_of_trifles).text);
}

static void promise_peak(const struct port *port, sqlite3 *run) {
    execute(run, "CREATE TEMP TABLE ported (family INTEGER PRIMARY KEY)");
    sqlite3_stmt *add = prepare(run, "INSERT INTO ported VALUES (?)");
    FOR_EACH (const struct family, family, port->families)
        if (is_shared(family))
            next_row(with(add, "l", family->id));
    sqlite3_stmt *row = prepare(run, peak_query);
    if (next_row(row) && text_at(row, 0))
        print_line("The job's peak of %s would fall by %s.", hls_size_text(number_at(row, 0)).text,
                   hls_size_text(number_at(row, 1)).text);
}

static void list_doubts(const struct port *port, sqlite3 *run) {
    if (select_number(run, "SELECT status FROM run"))
        print_line("The job's exit status was not 0; make sure that it did all its work.");
    struct list messages = {0};
    FOR_EACH (const struct region, single, port->singles) {
        if (single->unseen)
            print_line(
                "The run showed no change at %s; make sure that all ranks do the same there.",
                place_of(single->unseen));
        if (single->message)
            list_add_once(&messages, single->message);
    }
    FOR_EACH (const struct token, message, messages)
        print_line("What each rank prints alike at %s will come once for each node.",
                   place_of(message));
    free(messages.items);
}

static bool is_patch(FILE *contents) {
    char start[8] = "";
    return fgets(start, sizeof start, contents) && strncmp(start, "--- a/", 6) == 0;
}

int patch_command(int argc, char **argv) {
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'}, {"help", no_argument, NULL, 'h'}, {0}};
    const char *output = "hls.patch";
    for (int option; (option = getopt_long(argc, argv, ":o:h", options, NULL)) != -1;) {
        if (option == 'o')
            output = optarg;
        else if (option == 'h')
            show_help();
        else
            refuse_option(option, argv);
    }
    if (argc - optind != 1)
        errx(USAGE_STATUS,
             "patch takes one recorded run, as in 'hlsprof patch run.db -o hls.patch'");
    refuse_to_replace(output, is_patch, "a patch");
    sqlite3 *run = open_run(argv[optind]);
    refuse_unfit_run(run, argv[optind]);
    name_objects(run);
    static struct port port;
    static struct edits edits;
    read_evidence(&port, run);
    plan_port(&port);
    add_directives(&port, &edits);
    summarise(&port, run);
    if (edits.count > 0)
        promise_peak(&port, run);
    list_doubts(&port, run);
    close_run(run);
    if (edits.count == 0) {
        fflush(stdout);
        errx(EXIT_FAILURE, "nothing can be ported, so %s was not written; hlsshare needs no edits",
             output);
    }
    write_output(output, write_diff, &edits);
    print_line("Apply %s with 'patch -p1', rebuild with hlscc, hlscxx or hlsfort, and run with "
               "'hlsrun --check'.",
               output);
    return EXIT_SUCCESS;
}
