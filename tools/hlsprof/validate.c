// SPDX-License-Identifier: GPL-3.0-or-later
// Records the kernels of tools/kernels as any other job, and sets their traffic beside the
// formulas.
#include "runtime/export.h"
#include "runtime/job/memory.h"
#include "runtime/kinds/memories.h"
#include "runtime/storage/budget.h"
#include "runtime/topology/machine.h"
#include "runtime/topology/topology.h"
#include "tools/common/ranks.h"
#include "tools/events/events.h"
#include "tools/hlsprof/child.h"
#include "tools/hlsprof/commands.h"
#include "tools/hlsprof/record/options.h"
#include "tools/hlsprof/report.h"
#include "tools/kernels/kernels.h"

#include <err.h>
#include <getopt.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define TOLERANCE 0.1
#define USUAL_EVENT "PAPI_L3_TCM"

enum {
    LEAST_TRUSTED = 256 << 10, // Bytes of one run on one rank.
    LEAST_SHARE = 1 << 20,
    // A problem is repeated, on fresh copies, until a rank has moved so much.
    SIMULATED_BYTES = 2 << 20,
    COUNTED_BYTES = 256 << 20,
    LARGEST_GEMM = 200,
    ROW = 1001,
};

struct setup {
    int ranks;
    const char *cache_size; // As the user gave it, or NULL.
    const char *counters;   // NULL for the simulator.
    size_t share;           // Of the last cache, for one rank when all cores have one.
    size_t flushed;         // By each rank.
    char *bin;
};

static char *run_path;

static void remove_run(void) {
    unlink(run_path);
    rmdir(dirname(run_path));
}

static sqlite3 *record(const struct setup *setup, struct problem problem, size_t copies,
                       size_t runs) {
    char *measurement = setup->counters     ? hls_format("--counters=%s", setup->counters)
                        : setup->cache_size ? hls_format("--cache-size=%s", setup->cache_size)
                                            : hls_format("--cache");
    char *hlsprof = hls_format("%s/hlsprof", setup->bin);
    char *hlsrun = hls_format("%s/hlsrun", setup->bin);
    char *program =
        hls_format("%s/../lib/hls/kernels%s", setup->bin, setup->counters ? "" : "-profiled");
    size_t numbers[] = {setup->ranks, problem.kernel, problem.n, problem.m,
                        problem.p,    copies,         runs,      setup->flushed};
    char words[8][24];
    for (int i = 0; i < 8; i++)
        snprintf(words[i], sizeof words[i], "%zu", numbers[i]);
    const char *command[] = {hlsprof,  "record", measurement,        "-o",     run_path,
                             "--",     hlsrun,   "--host=localhost", "-n",     words[0],
                             program,  words[1], words[2],           words[3], words[4],
                             words[5], words[6], words[7],           NULL};
    unlink(run_path);
    struct child child;
    if (!start_child(&child, command, true))
        err(EXIT_FAILURE, "cannot run hlsprof again");
    char *messages = NULL;
    ssize_t length = getdelim(&messages, &(size_t){0}, '\0', child.output);
    if (!finish_child(&child))
        errx(EXIT_FAILURE, "a kernel failed:\n%s", length > 0 ? messages : "");
    free(messages);
    free(program);
    free(hlsrun);
    free(hlsprof);
    free(measurement);
    return open_run(run_path);
}

static double lines_moved(const struct setup *setup, struct problem problem, size_t copies,
                          size_t runs) {
    static const char counted[] =
        "SELECT total(last) FROM (SELECT max(value) AS last FROM readings GROUP BY counter)";
    // A line that a store brings in is also written back.
    static const char simulated[] = "SELECT total(loads + 2 * stores) FROM misses";
    sqlite3 *run = record(setup, problem, copies, runs);
    int64_t lines = select_number(run, setup->counters ? counted : simulated);
    close_run(run);
    return (double)lines;
}

// Returns false if a size that can be trusted disagrees.
static bool check(const struct setup *setup, struct problem problem) {
    static const char *const names[] = {"GEMM", "GEMV", "FFT copy", "FFT transpose"};
    struct traffic traffic = traffic_of(problem);
    // A cache's misses leave out what it writes back.
    bool sees_writes = !setup->counters || strcmp(setup->counters, USUAL_EVENT) != 0;
    size_t reads = traffic.reads * sizeof(double);
    size_t writes = sees_writes ? traffic.writes * sizeof(double) : 0, expected = reads + writes;
    size_t runs = howmany(setup->counters ? COUNTED_BYTES : SIMULATED_BYTES, expected);
    double lines = lines_moved(setup, problem, runs, runs) -
                   (setup->counters ? lines_moved(setup, problem, runs, 0) : 0);
    double observed = fmax(lines, 0) * HLS_CACHE_LINE / (double)(runs * setup->ranks);
    double ratio = observed / (double)expected;
    bool agrees = fabs(ratio - 1) <= TOLERANCE;
    char size[48];
    snprintf(size, sizeof size, problem.kernel == GEMV ? "%zu x %zu" : "%zu",
             problem.m ?: problem.n, problem.n);
    printf("  %-13s %13s %7zu %11s %11s %11s %6.3f  %s\n", names[problem.kernel], size, runs,
           hls_size_text(reads).text, sees_writes ? hls_size_text(writes).text : "-",
           hls_size_text((int64_t)observed).text, ratio,
           expected < LEAST_TRUSTED ? "too small to trust"
           : agrees                 ? "agrees"
                                    : "DISAGREES");
    fflush(stdout);
    return agrees || expected < LEAST_TRUSTED;
}

// Odd sides, because a power of two would crowd a few sets of the cache.
static bool check_all(const struct setup *setup) {
    double fitting = (double)setup->share / sizeof(double);
    size_t side = (size_t)fmin(sqrt(fitting / 6), LARGEST_GEMM) | 1;
    size_t rows = setup->flushed / sizeof(double) / ROW, cube = (size_t)cbrt(fitting) | 1;
    const struct problem problems[] = {
        {GEMM, .n = 15}, {GEMM, .n = side}, {GEMV, 63, 63, 63},  {GEMV, ROW, 3 * rows, rows},
        {COPY, .n = 9},  {COPY, .n = cube}, {TRANSPOSE, .n = 9}, {TRANSPOSE, .n = cube},
    };
    printf("  %-13s %13s %7s %11s %11s %11s %6s\n", "kernel", "size", "repeats", "reads",
           "+ writes", "observed", "ratio");
    bool all_agree = true;
    for (size_t i = 0; i < sizeof problems / sizeof *problems; i++)
        all_agree &= check(setup, problems[i]);
    return all_agree;
}

// Each rank's data must outgrow the whole last cache, since nothing keeps the ranks in step.
static void study_caches(struct setup *setup) {
    hls_load_machine(NULL);
    setup->ranks = setup->ranks ?: hls_core_count();
    size_t inner = 0, last = 0;
    int cores = hls_core_count();
    for (hwloc_obj_t part = hwloc_get_obj_by_type(hls_machine, HWLOC_OBJ_PU, 0); part;
         part = part->parent) {
        if (hwloc_obj_type_is_dcache(part->type)) {
            inner += last;
            last = part->attr->cache.size;
            cores = (int)hwloc_get_nbobjs_inside_cpuset_by_depth(hls_machine, part->cpuset,
                                                                 hls_core_depth());
        }
    }
    if (setup->cache_size) {
        inner = 0;
        last = parse_cache_size(setup->cache_size);
    }
    setup->share = last / (MAX(cores, 1) * howmany(setup->ranks, hls_core_count()));
    setup->flushed = (inner + last) * 3 / 2;
    if (setup->share < LEAST_SHARE)
        errx(EXIT_FAILURE,
             "a rank would have %s of the last cache, and the kernels need 1 MiB; "
             "give a larger --cache-size",
             hls_size_text(setup->share).text);
}

static struct setup parse_setup(int argc, char **argv) {
    static const struct option known[] = {{"cache-size", required_argument, NULL, 'z'},
                                          {"counters", required_argument, NULL, 'C'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    struct setup setup = {0};
    for (int option; (option = getopt_long(argc, argv, ":hn:", known, NULL)) != -1;) {
        if (option == 'n')
            setup.ranks = parse_rank_count(optarg);
        else if (option == 'z')
            setup.cache_size = optarg;
        else if (option == 'C')
            setup.counters = optarg;
        else if (option == 'h')
            show_help();
        else
            refuse_option(option, argv);
    }
    if (setup.counters)
        require_events(setup.counters);
    if (optind < argc)
        errx(USAGE_STATUS, "validate takes only options; see 'hlsprof --help'");
    return setup;
}

int validate_command(int argc, char **argv) {
    static struct setup setup;
    setup = parse_setup(argc, argv);
    study_caches(&setup);
    char *folder = hls_format("%s/hlsprof.XXXXXX", getenv("TMPDIR") ?: P_tmpdir);
    setup.bin = realpath("/proc/self/exe", NULL);
    if (!setup.bin || !mkdtemp(folder))
        err(EXIT_FAILURE, "cannot make %s", folder);
    dirname(setup.bin);
    run_path = hls_format("%s/run.db", folder);
    free(folder);
    atexit(remove_run);

    const char *counters = setup.counters;
    setup.counters = NULL;
    printf("Traffic of one rank in one run, with %d rank%s at once\n\nSimulated\n", setup.ranks,
           setup.ranks == 1 ? "" : "s");
    bool all_agree = check_all(&setup);

    setup.counters = counters ?: USUAL_EVENT;
    const char *lack =
        counters ? NULL : start_events()->add_counter(USUAL_EVENT, &(struct counter){0});
    putchar('\n');
    if (lack) {
        printf("Nothing was counted by hardware. " USUAL_EVENT " is missing: %s.\n", lack);
        return !all_agree;
    }
    print_line("Counted by %s, as lines of %d bytes", setup.counters, HLS_CACHE_LINE);
    return !(check_all(&setup) && all_agree);
}
