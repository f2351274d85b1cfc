// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/storage/budget.h"
#include "tools/hlsprof/report.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_PHASES = 6
};

enum column {
    ID,
    NAME,
    IS_HEAP,
    LOCATION,
    VERDICT,
    SINCE,
    BYTES,
    SAVED,
    VARIABLE,
    DECLARATION,
    PRAGMA,
    SINGLE,
    COUNT
};

static const char findings[] =
    "SELECT o.id, o.name, o.kind = 'heap', o.file || ':' || o.line, verdict, since, bytes, saved,"
    "  v.name, v.file || ':' || v.line, \"pragma\", single, count(*) OVER () "
    "FROM sharing JOIN objects o ON o.id = object LEFT JOIN objects v ON v.id = variable "
    "WHERE (verdict = 'parts') = ? ORDER BY saved DESC, bytes DESC, o.id";

// Names the call that ends each phase.
static const char landmarks[] =
    "CREATE TEMP TABLE landmarks AS "
    "SELECT id, call || ifnull(' #' || collective, '') || ifnull(' at ' || ("
    "  SELECT ifnull(basename(file) || ':' || line,"
    "    function) FROM frames WHERE frames.stack = phases.stack AND depth = 0), '') AS text "
    "FROM phases UNION SELECT 0, 'the start'";

static void print_changes(sqlite3 *run, int64_t object) {
    // Phases that follow one another are joined.
    sqlite3_stmt *row =
        prepare(run, "SELECT (SELECT text FROM landmarks WHERE id = first - 1),"
                     "  (SELECT text FROM landmarks WHERE id = last), count(*) OVER () "
                     "FROM (SELECT min(phase) AS first, max(phase) AS last FROM ("
                     "  SELECT phase, phase - row_number() OVER (ORDER BY phase) AS streak"
                     "  FROM changes WHERE object = ?) GROUP BY streak) ORDER BY first");
    with(row, "l", object);
    for (int listed = 0; next_row(row); listed++) {
        if (listed == MOST_PHASES) {
            print_line("        and in %ld later stretches", number_at(row, 2) - listed);
            break;
        }
        print_line("        between %s and %s", text_at(row, 0), text_at(row, 1));
    }
    sqlite3_finalize(row);
}

static void print_declaration(sqlite3_stmt *finding) {
    if (!text_at(finding, VARIABLE)) {
        puts("    No common global points to it. Make its pointer static or global, and then add");
    } else if (strstr(text_at(finding, VARIABLE), ">::")) {
        print_line("    Inside the class template of %s, after that member, add",
                   text_at(finding, VARIABLE));
    } else {
        print_line("    After the declaration of %s%s%s%s, add", text_at(finding, VARIABLE),
                   text_at(finding, DECLARATION) ? " at " : "", text_at(finding, DECLARATION) ?: "",
                   number_at(finding, IS_HEAP) ? ", which leads to it" : "");
    }
    print_line("        %s", text_at(finding, PRAGMA));
}

static void print_advice(sqlite3 *run, sqlite3_stmt *finding) {
    print_declaration(finding);
    bool is_heap = number_at(finding, IS_HEAP);
    if (strcmp(text_at(finding, VERDICT), "common") == 0) {
        printf("    Before each statement that %s it, add\n",
               is_heap ? "allocates, writes or frees" : "writes");
    } else {
        sqlite3_stmt *since = prepare(run, "SELECT text FROM landmarks WHERE id = ? - 1");
        if (next_row(with(since, "l", number_at(finding, SINCE))))
            print_line("    The ranks differed as late as on entering %s.", text_at(since, 0));
        sqlite3_finalize(since);
        printf("    Share it only if they write separate parts and then exchange them.\n"
               "    Before each statement in which all %swrite the same bytes, add\n",
               is_heap ? "allocate it, free it or " : "");
    }
    print_line("        %s", text_at(finding, SINGLE));
    puts("    It changed");
    print_changes(run, number_at(finding, ID));
}

static void print_parts(sqlite3 *run, sqlite3_stmt *finding) {
    sqlite3_stmt *row = prepare(run, "SELECT group_concat(printf('[%d:%d]', start, stop), ' ') "
                                     "FROM equal_parts WHERE object = ?");
    if (next_row(with(row, "l", number_at(finding, ID))))
        print_line("    Equal bytes%s%s: %s",
                   text_at(finding, LOCATION) ? " of the object from " : "",
                   text_at(finding, LOCATION) ?: "", text_at(row, 0) ?: "");
    sqlite3_finalize(row);
}

static void print_findings(sqlite3 *run, bool are_parts) {
    sqlite3_stmt *finding = with(prepare(run, findings), "i", are_parts);
    for (int listed = 0; next_row(finding); listed++) {
        if (listed == 0 && are_parts)
            puts(
                "\nThese ended equal only in part. To share a part, make it an object of its own.");
        putchar('\n');
        if (listed == MOST_LISTED) {
            printf("%ld more objects are in 'report --json'.\n",
                   number_at(finding, COUNT) - listed);
            break;
        }
        print_line("%s%s: saves %s (%s on each rank)",
                   number_at(finding, IS_HEAP) ? "heap from " : "", text_at(finding, NAME),
                   hls_size_text(number_at(finding, SAVED)).text,
                   hls_size_text(number_at(finding, BYTES)).text);
        (are_parts ? print_parts : print_advice)(run, finding);
    }
}

void report_sharing(sqlite3 *run) {
    execute(run, landmarks);
    sqlite3_stmt *total =
        prepare(run, "SELECT count(*), sum(saved) FROM sharing WHERE verdict != 'parts'");
    if (next_row(total) && number_at(total, 0) > 0)
        printf("  One copy per node of %s would save an estimated %s.\n"
               "  Equal in one run is evidence, not proof. After adding the pragmas, run with "
               "'hlsrun --check'.\n",
               number_at(total, 0) == 1 ? "this object" : "these objects",
               hls_size_text(number_at(total, 1)).text);
    else
        puts("  No private object of a page or more was found to be equal on all ranks.");
    print_findings(run, false);
    print_findings(run, true);
}
