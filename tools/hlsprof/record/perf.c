// SPDX-License-Identifier: GPL-3.0-or-later
// --import: reads a recording through `perf script`, whose lines are like these:
//
//     71 [002] PERF_RECORD_MMAP2 71/75: [0x7f1a4347f000(0x3000) @ 0 fe:00 110 18]: r-xp /bin/app
//     71 [002]  2003  7f1a43484040  68100142 |OP LOAD|LVL Local RAM hit|...  240  7f1a43480154 fill
//
// A sample has the process, processor, period, address, data source, latency, code and function.
#include "runtime/job/memory.h"
#include "tools/collector/data-source.h"
#include "tools/hlsprof/child.h"
#include "tools/hlsprof/record/record.h"

#include <ctype.h>
#include <err.h>
#include <hwloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

EMBED(perf_tables, "tools/hlsprof/record/perf.sql");
EMBED(add_hit, "tools/hlsprof/record/perf-hit.sql");
EMBED(make_objects, "tools/hlsprof/record/perf-objects.sql");

enum {
    LATENCY_BINS = 4096,
    IDLE_PERCENTILE = 10,
    MOST_PROCESSORS = 1 << 16
};

struct reader {
    sqlite3 *run;
    const char *path;
    sqlite3_stmt *add_hit, *add_mapping, *add_image, *knows_module;
    bool has_processors;
    char *command, *host;
    double seconds;
    uint64_t histograms[2][LATENCY_BINS];
};

// What follows `label` in the line, or NULL.
static char *after(char *line, const char *label) {
    char *found = strstr(line, label);
    return found ? found + strlen(label) : NULL;
}

static void read_domain(const struct reader *reader, int domain, const char *list) {
    hwloc_bitmap_t processors = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(processors, list);
    sqlite3_stmt *insert = prepare(reader->run, "INSERT OR IGNORE INTO domains VALUES (?, ?)");
    for (int i = -1; (i = hwloc_bitmap_next(processors, i)) >= 0 && i < MOST_PROCESSORS;)
        next_row(with(insert, "ii", i, domain));
    hwloc_bitmap_free(processors);
}

static void read_header_line(struct reader *reader, char *line) {
    const char *command = after(line, "# cmdline : "), *host = after(line, "# hostname : ");
    const char *duration = after(line, "# sample duration :");
    const char *domain = after(line, "# node"), *processors = after(line, " cpu list : ");
    if (command)
        reader->command = hls_format("%s", command);
    else if (host)
        reader->host = hls_format("%s", host);
    else if (duration)
        reader->seconds = strtod(duration, NULL) / 1000;
    else if (domain && processors)
        read_domain(reader, (int)strtol(domain, NULL, 10), processors);
    else if (after(line, "# event : ") && strstr(line, "|DATA_SRC"))
        reader->has_processors |= strstr(line, "|CPU|") != NULL;
}

static void read_variables(const struct reader *reader, const char *path) {
    Dwfl *session;
    Dwfl_Module *module = open_module(path, &session);
    Dwarf_Addr base = 0;
    dwfl_module_info(module, NULL, &base, NULL, NULL, NULL, NULL, NULL);
    sqlite3_stmt *insert =
        prepare(reader->run, "INSERT OR IGNORE INTO variables VALUES (NULL, ?, ?, ?, ?, ?)");
    next_row(with(insert, "sllss", path, -1L, 0L, NULL, NULL)); // So that it is read only once.
    for (int i = 1, count = dwfl_module_getsymtab(module); i < count; i++) {
        GElf_Sym entry;
        GElf_Addr address;
        const char *symbol = dwfl_module_getsym_info(module, i, &entry, &address, NULL, NULL, NULL);
        if (!symbol || GELF_ST_TYPE(entry.st_info) != STT_OBJECT || entry.st_size == 0)
            continue;
        char *name = demangle(symbol);
        next_row(with(insert, "sllss", path, address - base, entry.st_size, symbol, name));
        free(name);
    }
    sqlite3_finalize(insert);
    dwfl_end(session);
}

// Returns false if the line is not of the form above.
static bool read_mapping(struct reader *reader, long process, char *line) {
    char *start = after(line, ": [0x"), *size = after(line, "(0x"), *offset = after(line, ") @ ");
    char *rights = offset ? after(offset, "]: ") : NULL, *path = rights ? after(rights, " ") : NULL;
    if (!start || !size || !path)
        return false;
    uint64_t address = strtoul(start, NULL, 16);
    next_row(with(reader->add_mapping, "llls", process, address, address + strtoul(size, NULL, 16),
                  path));
    struct stat status;
    if (strtoul(offset, NULL, 16) != 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    next_row(with(reader->add_image, "lls", process, address, path));
    if (!next_row(with(reader->knows_module, "s", path)))
        read_variables(reader, path);
    return true;
}

// perf spells the data source out after its number, in words that differ between versions. The
// latency is the first word past those on locking that begins with a digit.
static char *find_latency(char *words) {
    char *text = strstr(words, "|LCK ") ?: words;
    while ((text = strchr(text, ' ')) && !isdigit((unsigned char)*++text))
        continue;
    return text;
}

static bool read_sample(struct reader *reader, long process, long processor, char *line) {
    char *words = strstr(line, " |OP "), *rest;
    char *numbers = words ? find_latency(words) : NULL;
    if (!numbers)
        return false;
    *words = '\0';
    uint64_t period = strtoul(line, &rest, 10), address = strtoul(rest, NULL, 16);
    // Some events have a symbol after the address.
    uint64_t data_source = strtoul(strrchr(line, ' ') ?: line, NULL, 16);
    uint64_t latency = strtoul(numbers, &rest, 10);
    rest += strspn(rest, " ");
    rest += strcspn(rest, " ");
    enum raw_source source = source_of(data_source);
    if (source != RAW_ELSEWHERE && is_plain(data_source))
        reader->histograms[source][MIN(latency, LATENCY_BINS - 1)]++;
    next_row(with(reader->add_hit, "slllsill", rest + strspn(rest, " "), process, address,
                  processor, source_name(source), is_plain(data_source), latency, period));
    return true;
}

static void read_event_line(struct reader *reader, char *line) {
    char *rest;
    long process = strtol(line, &rest, 10), processor = 0;
    rest += strspn(rest, " ");
    if (*rest == '[') {
        processor = strtol(rest + 1, &rest, 10);
        rest += strspn(rest, "] ");
    }
    if (*line && !(after(rest, "PERF_RECORD_MMAP") ? read_mapping(reader, process, rest)
                                                   : read_sample(reader, process, processor, rest)))
        errx(EXIT_FAILURE, "cannot make sense of this line from 'perf script': %.200s", line);
}

static void run_perf(struct reader *reader, const char *options[3],
                     void (*read_line)(struct reader *reader, char *line)) {
    const char *command[] = {"perf",     "script",   "--input",  reader->path, "--hide-call-graph",
                             options[0], options[1], options[2], NULL};
    struct child perf;
    if (!start_child(&perf, command, false))
        err(EXIT_FAILURE, "--import needs perf, of Debian's linux-perf");
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, perf.output) >= 0;) {
        show_progress("reading the samples");
        line[strcspn(line, "\n")] = '\0';
        read_line(reader, line);
    }
    free(line);
    if (!finish_child(&perf))
        errx(EXIT_FAILURE, "perf cannot read loads from %s; make it with 'perf mem record'",
             reader->path);
}

static void set_idle_latency(const struct reader *reader, enum raw_source source, double given) {
    const uint64_t *histogram = reader->histograms[source];
    uint64_t count = 0, below = histogram[0];
    for (int bin = 0; bin < LATENCY_BINS; bin++)
        count += histogram[bin];
    int estimate = 0;
    while (100 * below < IDLE_PERCENTILE * count)
        below += histogram[++estimate];
    if (given == 0 && estimate == 0)
        return;
    next_row(with(prepare(reader->run, "INSERT INTO idle_latencies VALUES (0, ?, ?)"), "sd",
                  source_name(source), given > 0 ? given : estimate));
    if (given == 0)
        next_row(with(prepare(reader->run,
                              "INSERT INTO notes VALUES (printf('the idle latency of %s memory is "
                              "estimated as %d, from the fastest tenth of the samples; that hides "
                              "contention which never lets up, so give --idle-latency', ?, ?))"),
                      "si", source_name(source), estimate));
}

void import_perf(sqlite3 *run, const char *path, const double idle[2]) {
    execute(run, perf_tables);
    static struct reader reader;
    reader = (struct reader){
        run,
        path,
        .add_hit = prepare(run, add_hit),
        .add_mapping = prepare(run, "INSERT OR REPLACE INTO mappings VALUES (?, ?, ?, ?)"),
        .add_image = prepare(run, "INSERT OR REPLACE INTO images VALUES (?, ?, ?)"),
        .knows_module = prepare(run, "SELECT 1 FROM variables WHERE path = ?"),
    };
    run_perf(&reader, (const char *[3]){"--header-only", "--show-info"}, read_header_line);
    const char *fields = "cpu,pid,period,addr,data_src,weight,ip,sym";
    run_perf(&reader,
             (const char *[3]){"--show-mmap-events", "--fields",
                               reader.has_processors ? fields : fields + strlen("cpu,")},
             read_event_line);
    sqlite3_reset(reader.knows_module);
    if (select_number(run, "SELECT count(*) FROM hits") == 0)
        errx(EXIT_FAILURE, "%s holds no samples; record a longer run with 'perf mem record'", path);
    if (!reader.has_processors)
        execute(run,
                "INSERT INTO notes VALUES ('the samples name no processor, so no imbalance can "
                "show; record with ''perf mem record --sample-cpu''')");
    execute(run, make_objects);
    set_idle_latency(&reader, RAW_LOCAL, idle[RAW_LOCAL]);
    set_idle_latency(&reader, RAW_REMOTE, idle[RAW_REMOTE]);
    next_row(with(prepare(run, "INSERT INTO nodes VALUES (0, 0, ?, 1)"), "s", reader.host ?: ""));
    next_row(with(prepare(run, "INSERT INTO run VALUES "
                               "(?, strftime('%Y-%m-%dT%H:%M:%SZ'), ?, 0, 0, 0, ?)"),
                  "sds", reader.command ?: path, reader.seconds, HLS_VERSION));
}
