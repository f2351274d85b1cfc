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

void report_contention(sqlite3 *run) {
    print_probes(run);
    int64_t count = select_number(run, "SELECT count(*) FROM contention");
    if (count == 0)
        return;
    printf("\n%10s %9s %10s  %-10s %s\n", "samples", "latency", "imbalance", "verdict",
           "function: object");
    sqlite3_stmt *row = prepare(
        run, "SELECT samples, iif(relative IS NULL, '-', printf('%.2f', relative)), imbalance,"
             "  ifnull(verdict, '-'), function, name FROM remedies LIMIT ?");
    for (with(row, "i", MOST_LISTED); next_row(row);) {
        print_line("%10s %9s %10.2f  %-10s %s: %s", text_at(row, 0), text_at(row, 1),
                   sqlite3_column_double(row, 2), text_at(row, 3), text_at(row, 4),
                   text_at(row, 5));
    }
    if (count > MOST_LISTED)
        printf("%ld more are in 'report --json'.\n", count - MOST_LISTED);
}
