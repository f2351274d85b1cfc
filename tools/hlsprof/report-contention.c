// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/report.h"

#include <stdio.h>

static void print_probes(sqlite3 *run) {
    sqlite3_stmt *row =
        prepare(run, "SELECT host, relative, busy, idle, relative > high_latency "
                     "FROM machine_latency JOIN nodes ON first_rank = node, thresholds "
                     "ORDER BY relative DESC LIMIT ?");
    for (with(row, "i", MOST_LISTED); next_row(row);)
        print_line("  Relative latency on %s: %.2f (%.0f ns, and %.0f ns when idle), so %s.",
                   text_at(row, 0), sqlite3_column_double(row, 1), sqlite3_column_double(row, 2),
                   sqlite3_column_double(row, 3),
                   number_at(row, 4) ? "there is contention" : "no contention shows");
}

static void explain_absence(sqlite3 *run) {
    int64_t all = select_number(run, "SELECT total(count) FROM samples");
    int64_t memory = select_number(run, "SELECT total(count) FROM samples WHERE source != 'other'");
    if (all == 0 && select_number(run, "SELECT count(*) FROM probes"))
        puts("  For a verdict on each object, build with 'hlscc --profile' and add --cache.");
    else
        printf("  No verdict: of %ld samples, %ld were loads from memory, and no function has %ld "
               "usable ones\n  of one object. Record a longer run, or sample more often.\n",
               all, memory, select_number(run, "SELECT least_samples FROM thresholds"));
}

void report_contention(sqlite3 *run) {
    print_probes(run);
    int64_t count = select_number(run, "SELECT count(*) FROM contention");
    if (count == 0) {
        explain_absence(run);
        return;
    }
    printf("\n%10s %9s %10s  %-10s %s\n", "samples", "latency", "imbalance", "verdict",
           "function: object");
    sqlite3_stmt *row = prepare(
        run, "SELECT samples, iif(relative IS NULL, '-', printf('%.2f', relative)), imbalance,"
             "  ifnull(verdict, '-'), function, name, remedy, line FROM remedies LIMIT ?");
    for (with(row, "i", MOST_LISTED); next_row(row);) {
        print_line("%10s %9s %10.2f  %-10s %s: %s", text_at(row, 0), text_at(row, 1),
                   sqlite3_column_double(row, 2), text_at(row, 3), text_at(row, 4),
                   text_at(row, 5));
        if (text_at(row, 6))
            print_line("        %s", text_at(row, 6));
        if (text_at(row, 7))
            print_line("            %s", text_at(row, 7));
    }
    if (count > MOST_LISTED)
        printf("%ld more are in 'report --json'.\n", count - MOST_LISTED);
}
