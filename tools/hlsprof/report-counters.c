// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/storage/budget.h"
#include "tools/hlsprof/report.h"

#include <stdio.h>
#include <string.h>

static const char bars[] =
    "SELECT group_concat(substr(' ▁▂▃▄▅▆▇█', 1 + ifnull(round(0.49 + 7.51 * value / peak), 0), 1), "
    "'') "
    "FROM (SELECT avg(value) AS value, max(avg(value)) OVER () AS peak FROM timeline"
    "  WHERE counter = ? GROUP BY (step - 1) * 40 / (SELECT max(step) FROM timeline))";

static const char *amount_text(char text[64], double amount, const char *unit) {
    if (strcmp(unit, "B") == 0)
        snprintf(text, 64, "%s", hls_size_text((uint64_t)amount).text);
    else if (strcmp(unit, "ns") == 0)
        snprintf(text, 64, "%.3f s", amount / 1e9);
    else
        snprintf(text, 64, "%.15g%s%s", amount, *unit ? " " : "", unit);
    return text;
}

void report_counters(sqlite3 *run) {
    int width = (int)select_number(run, "SELECT max(length(name)) FROM counters");
    sqlite3_stmt *shape = prepare(run, bars);
    sqlite3_stmt *row = prepare(run, "SELECT id, name, unit, is_level, total "
                                     "FROM counters JOIN totals ON counter = id ORDER BY id");
    print_line("  %-*s %14s  over time", width, "event", "total");
    while (next_row(row)) {
        next_row(with(shape, "l", number_at(row, 0)));
        print_line("  %-*s %14s  %s%s", width, text_at(row, 1),
                   amount_text((char[64]){0}, sqlite3_column_double(row, 4), text_at(row, 2)),
                   text_at(shape, 0) ?: "", number_at(row, 3) ? "  (peak)" : "");
    }
}
