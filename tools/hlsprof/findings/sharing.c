// SPDX-License-Identifier: GPL-3.0-or-later
// The findings of --share: what would be saved, and an edit for each variable.
#include "runtime/job/memory.h"
#include "runtime/storage/budget.h"
#include "tools/hlsprof/findings/findings.h"

#include <stdlib.h>
#include <string.h>

#define SIZE_AT(row, column) hls_size_text(number_at(row, column)).text

enum {
    MOST_ITEMS = 6 // In one list.
};

enum column {
    FAMILY,
    SAVED,
    COUNT,
    HAS_HEAP,
    VARIABLE,
    DECLARATION,
    PRAGMA,
    SINGLE,
    FIRST_LABEL,
    FIRST_BYTES,
};

static const char families[] =
    "SELECT family, f.saved, count(*), max(o.kind = 'heap'), v.name, v.file || ':' || v.line,"
    "  max(\"pragma\"), max(single), iif(o.kind = 'heap', 'heap from ', '') || label, bytes "
    "FROM families f JOIN members USING (family) JOIN sharing USING (object)"
    "  JOIN labels USING (object) JOIN objects o ON o.id = object"
    "  LEFT JOIN objects v ON v.id = variable "
    "WHERE is_partial = ? AND NOT is_trifle GROUP BY family ORDER BY f.saved DESC, abs(family)";

// Lists the first column of the query's rows for a family. The second is their count.
static void add_list(struct findings *findings, const char *heading, const char *query,
                     int64_t family) {
    sqlite3_stmt *row = with(prepare(findings->run, query), "l", family);
    for (int listed = 0; next_row(row); listed++) {
        if (listed == 0)
            add_line(findings, PROSE, "%s", heading);
        if (listed == MOST_ITEMS) {
            add_line(findings, ITEM, "and %ld more", number_at(row, 1) - listed);
            break;
        }
        add_line(findings, ITEM, "%s", text_at(row, 0));
    }
    sqlite3_finalize(row);
}

static const char members[] =
    "SELECT iif(kind = 'heap', 'heap from ', '') || label || ': saves ' || size_text(saved),"
    "  count(*) OVER () "
    "FROM members JOIN labels USING (object) JOIN objects ON id = object WHERE family = ? "
    "ORDER BY saved DESC, id";

static const char statements[] =
    "WITH own AS (SELECT object FROM members WHERE family = ?1 UNION SELECT ?1 UNION"
    "  SELECT twin FROM members JOIN twins USING (object) WHERE family = ?1) "
    "SELECT text, count(*) OVER () FROM (SELECT min(stack) AS first, action,"
    "  CASE action WHEN 'allocate' THEN 'allocated' WHEN 'map' THEN 'mapped'"
    "    WHEN 'free' THEN 'freed' ELSE 'written' END || ' at ' || ("
    "    SELECT group_concat(text || ':' || line, ' > ') FROM ("
    "      SELECT * FROM frames JOIN file_names USING (file)"
    "      WHERE stack = writes.stack AND file IN sources ORDER BY depth LIMIT 4))"
    "  || iif(same_start OR action != 'write', '', ', each rank its own part') AS text"
    "  FROM writes WHERE object IN own AND action != 'receive' GROUP BY text) "
    "WHERE text IS NOT NULL ORDER BY action = 'free', action = 'write', first";

// Phases that follow one another are joined.
static const char stretches[] =
    "SELECT 'between ' || (SELECT text FROM landmarks WHERE id = first - 1) ||"
    "  ' and ' || (SELECT text FROM landmarks WHERE id = last), count(*) OVER () "
    "FROM (SELECT min(phase) AS first, max(phase) AS last FROM ("
    "  SELECT phase, phase - dense_rank() OVER (ORDER BY phase) AS streak"
    "  FROM members JOIN changes USING (object) WHERE family = ?) GROUP BY streak) ORDER BY first";

static const char allocations[] =
    "SELECT 'at ' || file || ':' || line, count(*) OVER () "
    "FROM members LEFT JOIN twins USING (object) JOIN objects ON id IN (object, twin) "
    "WHERE family = ? AND kind = 'heap' AND file IS NOT NULL GROUP BY file, line";

static void begin_family(struct findings *findings, sqlite3_stmt *family) {
    bool is_alone = number_at(family, COUNT) == 1;
    char *gain = is_alone ? hls_format("saves %s (%s on each rank)", SIZE_AT(family, SAVED),
                                       SIZE_AT(family, FIRST_BYTES))
                          : hls_format("saves %s", SIZE_AT(family, SAVED));
    begin_finding(findings, text_at(family, is_alone ? FIRST_LABEL : VARIABLE), gain);
    free(gain);
    if (!is_alone)
        add_list(findings, "One pragma shares all of these:", members, number_at(family, FAMILY));
}

// The length of "Grid<double>" in "Grid<double>::steps", or 0.
static int template_class_length(const char *variable) {
    return variable && strstr(variable, ">::") ? (int)(strrchr(variable, ':') - 1 - variable) : 0;
}

// The comparisons thin out, so they can miss that ranks fill slices and exchange them.
static bool is_written_in_slices(struct findings *findings, int64_t family) {
    sqlite3_stmt *row =
        prepare(findings->run,
                "SELECT 1 FROM members JOIN writes USING (object) WHERE family = ? GROUP BY object "
                "HAVING max(action = 'write' AND NOT same_start) AND max(action = 'receive')");
    bool is_sliced = next_row(with(row, "l", family));
    sqlite3_finalize(row);
    return is_sliced;
}

static bool is_marked_concurrent(sqlite3_stmt *family) {
    return strstr(text_at(family, PRAGMA) ?: "", ") concurrent");
}

static void add_scope(struct findings *findings, sqlite3_stmt *family, bool is_sliced) {
    const char *variable = text_at(family, VARIABLE), *place = text_at(family, DECLARATION);
    if (!variable)
        add_line(findings, PROSE,
                 "No common global points to it, unless the optimiser has removed one. Make its "
                 "pointer static or global, and then add");
    else if (template_class_length(variable))
        add_line(findings, PROSE, "Inside the class template of %s, after that member, add",
                 variable);
    else
        add_line(findings, PROSE, "After the declaration of %s%s%s%s, add", variable,
                 place ? " at " : "", place ?: "",
                 number_at(family, HAS_HEAP) ? ", which leads to it" : "");
    add_line(findings, CODE, "%s%s", text_at(family, PRAGMA) ?: "",
             is_sliced && !is_marked_concurrent(family) ? " concurrent" : "");
}

static void add_warnings(struct findings *findings, int64_t family, bool is_concurrent) {
    sqlite3_stmt *row =
        prepare(findings->run, "SELECT label, text FROM members JOIN sharing USING (object)"
                               "  JOIN labels USING (object) LEFT JOIN landmarks ON id = since - 1 "
                               "WHERE family = ? AND verdict = 'converges' ORDER BY object");
    bool converges = false;
    for (with(row, "l", family); next_row(row); converges = true)
        add_line(findings, WARNING,
                 is_concurrent ? "In %s, the ranks differed as late as on entering %s."
                               : "In %s, only rank 0 had data before %s.",
                 text_at(row, 0), text_at(row, 1) ?: "a collective");
    sqlite3_finalize(row);
    if (is_concurrent)
        add_line(findings, WARNING,
                 "Share it only if they write separate parts and then exchange them. Those writes "
                 "and the exchange must stay outside every single.");
    else if (converges)
        add_line(findings, WARNING,
                 "Read it in a single around the whole 'if' that tests the rank, with 'local' if "
                 "that also sets private variables. The broadcast stays as it is, outside.");
    row = prepare(findings->run, "SELECT DISTINCT label FROM members LEFT JOIN twins USING (object)"
                                 "  JOIN mappings m ON m.object IN (members.object, twin)"
                                 "  JOIN labels ON labels.object = m.object WHERE family = ?");
    for (with(row, "l", family); next_row(row);)
        add_line(findings, WARNING,
                 "%s comes from mmap, which a single does not share; use malloc.", text_at(row, 0));
    sqlite3_finalize(row);
}

static void add_single(struct findings *findings, sqlite3_stmt *family, bool is_concurrent) {
    bool has_heap = number_at(family, HAS_HEAP);
    if (is_concurrent)
        add_line(findings, PROSE, "Before each statement in which all %swrite the same bytes, add",
                 has_heap ? "allocate it, free it or " : "");
    else
        add_line(findings, PROSE, "Before each statement that %s it, add",
                 has_heap ? "allocates, writes or frees" : "writes");
    const char *variable = text_at(family, VARIABLE);
    int length = template_class_length(variable);
    if (length == 0) {
        add_line(findings, CODE, "%s", text_at(family, SINGLE));
        return;
    }
    // A pragma takes no template arguments.
    const char *member = variable + length + strlen("::");
    add_line(findings, CODE, "#pragma hls single(%s_class::%s)", member, member);
    add_line(findings, PROSE, "For that, define this alias after the template:");
    add_line(findings, CODE, "using %s_class = %.*s;", member, length, variable);
}

static void advise_on_family(struct findings *findings, sqlite3_stmt *family, bool has_writes) {
    int64_t id = number_at(family, FAMILY);
    begin_family(findings, family);
    bool is_sliced = is_written_in_slices(findings, id);
    add_scope(findings, family, is_sliced);
    bool is_concurrent = is_sliced || is_marked_concurrent(family);
    add_warnings(findings, id, is_concurrent);
    add_single(findings, family, is_concurrent);
    if (has_writes) {
        add_list(findings, "It was", statements, id);
        return;
    }
    add_list(findings, "It was allocated", allocations, id);
    add_list(findings, "It changed", stretches, id);
}

static void advise_on_parts(struct findings *findings, sqlite3_stmt *family) {
    begin_family(findings, family);
    add_line(
        findings, PROSE,
        "It ended equal only in part. Run with hlsshare, or make the part an object of its own.");
    sqlite3_stmt *row =
        prepare(findings->run,
                "SELECT ifnull(' of the object from ' || file || ':' || line, ''),"
                "  (SELECT group_concat(printf('[%d:%d]', start, stop), ' ') FROM equal_parts"
                "   WHERE object = id) FROM objects WHERE id = -?");
    if (next_row(with(row, "l", number_at(family, FAMILY))))
        add_line(findings, PROSE, "Equal bytes%s: %s", text_at(row, 0), text_at(row, 1) ?: "");
    sqlite3_finalize(row);
}

static void add_headline(struct findings *findings) {
    sqlite3 *run = findings->run;
    begin_remark(findings);
    sqlite3_stmt *row =
        prepare(run, "SELECT peak, saved_by_pragmas, saved_by_auto_share FROM headline");
    if (select_number(run, "SELECT ifnull(max(ranks), 0) < 2 FROM nodes")) {
        add_line(findings, WARNING, "Nothing was compared, since no node had two ranks.");
    } else if (next_row(row)) {
        add_line(findings, PROSE, "The job's data peaked at %s. That would fall", SIZE_AT(row, 0));
        add_line(findings, ITEM, "by %s with the pragmas", SIZE_AT(row, 1));
        add_line(findings, ITEM, "by %s under 'hlsshare --scope node', which needs no rebuild",
                 SIZE_AT(row, 2));
    } else if (next_row(row = prepare(run, "SELECT sum(saved) FROM sharing")) && text_at(row, 0)) {
        add_line(findings, PROSE,
                 "Sharing would save at most %s, if these objects all live at once.",
                 SIZE_AT(row, 0));
    }
    if (select_number(run,
                      "SELECT max(ranks) > 1 AND NOT EXISTS (SELECT * FROM sharing) FROM nodes"))
        add_line(findings, PROSE,
                 "No private object of a page or more was found to be equal on all ranks.");
}

static void add_trifles(struct findings *findings) {
    sqlite3_stmt *row =
        prepare(findings->run, "SELECT (SELECT count(*) FROM members JOIN families USING (family)"
                               "  WHERE is_trifle), sum(saved) FROM families WHERE is_trifle");
    if (!next_row(row) || number_at(row, 0) == 0)
        return;
    begin_remark(findings);
    add_line(findings, PROSE,
             "%s smaller object%s would save at most %s; 'hlsprof report %s --json' lists all.",
             text_at(row, 0), number_at(row, 0) == 1 ? "" : "s", SIZE_AT(row, 1),
             findings->quoted_path);
}

static void add_next_steps(struct findings *findings, bool has_writes) {
    begin_remark(findings);
    if (has_writes) {
        add_line(findings, PROSE, "In the folder of the sources, this makes the edits:");
        add_line(findings, CODE, "hlsprof patch %s -o hls.patch && patch -p1 <hls.patch",
                 findings->quoted_path);
    } else {
        add_line(findings, PROSE,
                 "To get the lines that need a single, and a patch, record with --writes.");
    }
    add_line(findings, PROSE,
             "Rebuild with hlscc, hlscxx or hlsfort, since other compilers ignore the pragmas. "
             "Equal in one run is evidence, not proof, so then run with 'hlsrun --check'.");
}

void find_sharing(struct findings *findings) {
    bool has_writes = select_number(findings->run, "SELECT EXISTS (SELECT * FROM writes)");
    bool has_edits = false;
    add_headline(findings);
    sqlite3_stmt *family = prepare(findings->run, families);
    for (with(family, "i", false); next_row(family); has_edits = true)
        advise_on_family(findings, family, has_writes);
    for (with(family, "i", true); next_row(family);)
        advise_on_parts(findings, family);
    add_trifles(findings);
    if (has_edits)
        add_next_steps(findings, has_writes);
}
