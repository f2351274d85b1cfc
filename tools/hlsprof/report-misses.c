// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/storage/budget.h"
#include "tools/hlsprof/report.h"

#include <stdio.h>

// The span of the slices that miss at least twice as often as the object's average, if they have
// most of its misses.
static const char hot_slices[] =
    "SELECT min(start), max(stop), 100.0 * sum(s.loads + s.stores) / (m.loads + m.stores) AS part,"
    "  sum(stop - start) "
    "FROM slices s JOIN misses m USING (object) JOIN objects ON id = object "
    "WHERE object = ? AND 1.0 * (s.loads + s.stores) / (stop - start) >="
    "  2.0 * (m.loads + m.stores) * blocks / size "
    "GROUP BY object HAVING part >= 50";

void report_misses(sqlite3 *run) {
    sqlite3_stmt *row = prepare(run, "SELECT level, size, ways, ranks FROM caches "
                                     "WHERE node = (SELECT min(node) FROM caches)");
    while (next_row(row))
        print_line("  Level %s: %s, %s ways, for %s rank%s", text_at(row, 0),
                   hls_size_text(number_at(row, 1)).text, text_at(row, 2), text_at(row, 3),
                   number_at(row, 3) == 1 ? "" : "s");
    if (next_row(row = prepare(run, "SELECT text FROM missed_cache")))
        print_line("  These are the misses of %s, which go to memory.", text_at(row, 0));
    printf("\n%14s %14s %6s %11s %6s  %s\n", "loads", "stores", "part", "size", "copies", "object");
    row =
        prepare(run, "SELECT loads, stores, 100.0 * (loads + stores) / sum(loads + stores) OVER (),"
                     "  size, copies, label, id, count(*) OVER () "
                     "FROM misses JOIN objects ON id = object JOIN labels USING (object) "
                     "ORDER BY loads + stores DESC, id");
    sqlite3_stmt *hot = prepare(run, hot_slices);
    for (int listed = 0; next_row(row); listed++) {
        if (listed == MOST_LISTED) {
            printf("%ld more objects are in 'report --json'.\n", number_at(row, 7) - listed);
            break;
        }
        int64_t size = number_at(row, 3);
        print_line("%14s %14s %5.1f%% %11s %6s  %s", text_at(row, 0), text_at(row, 1),
                   sqlite3_column_double(row, 2), size ? hls_size_text(size).text : "-",
                   size ? text_at(row, 4) : "-", text_at(row, 5));
        if (next_row(with(hot, "l", number_at(row, 6))))
            print_line("%59s%.0f%% of them in %s within [%s:%s]", "", sqlite3_column_double(hot, 2),
                       hls_size_text(number_at(hot, 3)).text, text_at(hot, 0), text_at(hot, 1));
    }
}
