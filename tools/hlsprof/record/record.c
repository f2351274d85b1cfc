// SPDX-License-Identifier: GPL-3.0-or-later
// All is made in a scratch folder beside the output, which the nodes can therefore reach, and the
// run gets its name only when it is whole.
#include "tools/hlsprof/record/record.h"

#include "runtime/clock.h"
#include "runtime/job/memory.h"
#include "tools/hlsprof/commands.h"
#include "tools/hlsprof/record/options.h"

#include <ctype.h>
#include <dirent.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

EMBED(raw_tables, "tools/hlsprof/record/raw.sql");
EMBED(choose_objects, "tools/hlsprof/record/choose.sql");
EMBED(name_objects, "tools/hlsprof/record/objects.sql");
EMBED(compare_ranks, "tools/hlsprof/record/compare.sql");
EMBED(derive_sharing, "tools/hlsprof/record/share.sql");
EMBED(derive_peaks, "tools/hlsprof/record/peaks.sql");
EMBED(derive_writes, "tools/hlsprof/record/writes.sql");
EMBED(derive_misses, "tools/hlsprof/record/cache.sql");
EMBED(derive_timeline, "tools/hlsprof/record/timeline.sql");
EMBED(derive_latency, "tools/hlsprof/record/latency.sql");
EMBED(derive_sampled_misses, "tools/hlsprof/record/sampled-misses.sql");

enum {
    QUIET_SECONDS = 5,
    STEPS_PER_LOOK = 100000 // Of SQLite's machine, between looks at the clock.
};

static char *scratch;
static double last_heard;

void show_progress(const char *step) {
    exit_if_interrupted();
    if (hls_seconds(CLOCK_MONOTONIC) - last_heard < QUIET_SECONDS)
        return;
    warnx("%s...", step);
    last_heard = hls_seconds(CLOCK_MONOTONIC);
}

static int show_progress_of_query(void *step) {
    show_progress(step);
    return 0;
}

static void execute_step(sqlite3 *run, const char *script, char *step) {
    sqlite3_progress_handler(run, STEPS_PER_LOOK, show_progress_of_query, step);
    execute(run, script);
    sqlite3_progress_handler(run, 0, NULL, NULL);
}

// Refuses any file but an empty one or a run.
static bool holds_good_run(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0))
        return false;
    sqlite3 *run = open_run_to_replace(path);
    bool is_good = select_number(run, "SELECT NOT partial AND status = 0 FROM run");
    close_run(run);
    return is_good;
}

static void remove_scratch(void) {
    DIR *folder = opendir(scratch);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(scratch);
}

static void make_scratch(const struct options *options) {
    char *pattern = hls_format("%s.XXXXXX", options->output);
    if (!mkdtemp(pattern) || !(scratch = realpath(pattern, NULL)))
        err(EXIT_FAILURE, "cannot write %s", options->output);
    atexit(remove_scratch);
    char *path = hls_format("%s/" RAW_REQUEST_FILE, scratch);
    FILE *file = fopen(path, "we");
    if (!file || fwrite(&options->request, sizeof options->request, 1, file) != 1 || fclose(file))
        err(EXIT_FAILURE, "cannot write %s", options->output);
    free(path);
    free(pattern);
}

// As a shell would need it. The caller frees it.
static char *join_words(char **words) {
    sqlite3_str *text = sqlite3_str_new(NULL);
    for (char **word = words; *word; word++) {
        const char *end = *word;
        while (isalnum((unsigned char)*end) || (*end && strchr("_@%+=:,./-", *end)))
            end++;
        const char *quote = *end || end == *word ? "'" : "";
        sqlite3_str_appendf(text, "%s%s", word == words ? "" : " ", quote);
        for (const char *next = *word; *next; next++)
            sqlite3_str_appendf(text, *next == '\'' ? "'\\''" : "%c", *next);
        sqlite3_str_appendall(text, quote);
    }
    return sqlite3_str_finish(text);
}

static void describe_run(sqlite3 *run, char **command, double seconds, int status) {
    char *text = join_words(command);
    next_row(with(prepare(run, "INSERT INTO run SELECT ?1,"
                               "  strftime('%Y-%m-%dT%H:%M:%SZ', 'now', -?2 || ' seconds'),"
                               "  ?2, ?3, sum(ranks * complete) < max(job_ranks), max(job_ranks),"
                               "  ?4 FROM raw_nodes"),
                  "sdis", text, seconds, status, HLS_VERSION));
    sqlite3_free(text);
}

// Or libdw and perf would ask a server about each system library. The job keeps the variable.
static void forbid_downloads(void) {
    unsetenv("DEBUGINFOD_URLS");
}

// Returns the job's status.
static int record_job(sqlite3 *run, const struct options *options) {
    const struct raw_request *request = &options->request;
    bool takes_processes =
        !request->writes && !request->cache && !request->latency && !*request->counters;
    if (takes_processes)
        preload_process_collector();
    double start = hls_seconds(CLOCK_MONOTONIC);
    int status = run_job(options->command, scratch);
    last_heard = hls_seconds(CLOCK_MONOTONIC);
    double seconds = last_heard - start;
    forbid_downloads();
    execute(run, raw_tables);
    import_nodes(run, scratch);
    if (is_disk_full(scratch) && !select_number(run, "SELECT max(has_begun) FROM raw_nodes"))
        errx(EXIT_FAILURE, "cannot write %s: the disk is full; make room, or use -o",
             options->output);
    if (select_number(run, "SELECT count(*) FROM raw_nodes") == 0)
        errx(status ?: EXIT_FAILURE, "%s started no ranks, so %s was not written; %s",
             options->command[0], options->output,
             takes_processes
                 ? "record a command that runs hlsrun, or a program with a shared MPI library"
                 : "all but --share needs hlsrun or a program from hlscc");
    if (select_number(run, "SELECT NOT max(has_begun) FROM raw_nodes"))
        errx(status ?: EXIT_FAILURE, "the recording could not begin, so %s was not written",
             options->output);
    describe_run(run, options->command, seconds, status);
    execute_step(run, choose_objects, "merging the ranks");
    look_up_names(run);
    execute_step(run, name_objects, "naming the objects");
    if (request->share) {
        execute_step(run, compare_ranks, "comparing the ranks");
        execute_step(run, derive_sharing, "comparing the ranks");
        execute_step(run, derive_peaks, "finding the peaks");
    }
    if (request->writes) {
        execute_step(run, derive_writes, "merging the writes");
        import_sources(run);
    }
    if (request->cache)
        execute_step(run, derive_misses, "adding up the misses");
    if (request->latency || *request->counters)
        execute_step(run, derive_timeline, "ordering the readings");
    if (request->latency)
        execute_step(run, derive_latency, "adding up the samples");
    return status;
}

int record_command(int argc, char **argv) {
    struct options options = parse_options(argc, argv);
    bool has_good_run = holds_good_run(options.output);
    char *spare = hls_format("%s.partial", options.output);
    if (has_good_run)
        holds_good_run(spare); // For its refusal.
    make_scratch(&options);
    char *path = hls_format("%s/run", scratch);
    sqlite3 *run = create_run(path);
    int status = EXIT_SUCCESS;
    if (options.perf_file) {
        last_heard = hls_seconds(CLOCK_MONOTONIC);
        catch_interruptions();
        forbid_downloads();
        import_perf(run, options.perf_file, options.idle_latency);
    } else {
        status = record_job(run, &options);
    }
    if (!options.request.cache)
        execute(run, derive_sampled_misses);
    execute(run, "COMMIT");
    for (sqlite3_stmt *note = prepare(run, "SELECT text FROM notes"); next_row(note);)
        warnx("%s", text_at(note, 0));
    bool is_partial = select_number(run, "SELECT partial FROM run");
    close_run(run);

    bool keeps_old = has_good_run && (is_partial || status != 0);
    const char *output = keeps_old ? spare : options.output;
    if (rename(path, output) != 0)
        err(EXIT_FAILURE, "cannot write %s", output);
    if (keeps_old)
        warnx("kept %s, which is of a job that succeeded; this one goes to %s", options.output,
              spare);
    warnx("wrote %s%s; see 'hlsprof report %s'", is_partial ? "a partial run to " : "", output,
          output);
    free(path);
    free(spare);
    return status;
}
