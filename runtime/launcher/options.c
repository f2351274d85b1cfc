// SPDX-License-Identifier: LGPL-3.0-or-later
// hlsrun's command line. As in mpirun, a long option may have one dash or two.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/settings.h"
#include "runtime/job/starter.h"
#include "runtime/launcher/launcher.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: hlsrun [OPTION...] PROGRAM [ARGUMENT...]\n"
    "Runs the ranks of an MPI program as threads of one process per node.\n"
    "\n"
    "  -n, -np N               number of ranks in the job (default: one per slot or core)\n"
    "  -N, --ranks-per-node N  number of ranks on each node\n"
    "  --report                at exit, list the HLS variables and where their pages are\n"
    "  --check                 list every mistake in the use of the pragmas, exactly but slowly\n"
    "  --no-check              do not look for such mistakes\n"
    "  --placement FILE        put the variables and blocks that it lists on kinds of memory\n"
    "  --auto-place KIND:MIN[:MAX]\n"
    "                          put blocks of these sizes on a kind, as in high_bw:1M\n"
    "  --topology FILE|STRING  use this hwloc XML file or synthetic description\n"
    "  --share-lib NAME        load this library once instead of once per rank\n"
    "  --gdb                   run the job under gdb\n"
    "  --help, --version\n"
    "\n"
    "As in Open MPI's mpirun:\n"
    "  -x NAME[=VALUE], --wdir FOLDER, --timeout SECONDS, --tag-output,\n"
    "  --bind-to LEVEL, --map-by LEVEL, --report-bindings, --host LIST, --hostfile FILE,\n"
    "  --allow-run-as-root, --mca NAME VALUE\n"
    "Accepted, and not needed:\n"
    "  --oversubscribe\n";

enum action {
    RANKS = 'n',
    EXPORT = 'x',
    HOSTS = 'H',
    HELP = 'h',
    VERSION = 'V',
    TOPOLOGY = UCHAR_MAX + 1,
    BIND_TO,
    MAP_BY,
    REPORT,
    CHECK,
    NO_CHECK,
    PLACEMENT,
    AUTO_PLACE,
    REPORT_BINDINGS,
    TAG_OUTPUT,
    TIMEOUT,
    SHARE,
    FOLDER,
    HOST_FILE,
    GDB,
    HARDWARE_THREADS,
    MCA,
    RANKS_PER_NODE,
    AS_ROOT,
    IGNORE,
};

static const struct option options[] = {
    {"n", required_argument, NULL, RANKS},
    {"np", required_argument, NULL, RANKS},
    {"N", required_argument, NULL, RANKS_PER_NODE},
    {"npernode", required_argument, NULL, RANKS_PER_NODE},
    {"ranks-per-node", required_argument, NULL, RANKS_PER_NODE},
    {"q", no_argument, NULL, IGNORE},
    {"quiet", no_argument, NULL, IGNORE},
    {"use-hwthread-cpus", no_argument, NULL, HARDWARE_THREADS},
    {"host", required_argument, NULL, HOSTS},
    {"hostfile", required_argument, NULL, HOST_FILE},
    {"machinefile", required_argument, NULL, HOST_FILE},
    {"topology", required_argument, NULL, TOPOLOGY},
    {"bind-to", required_argument, NULL, BIND_TO},
    {"map-by", required_argument, NULL, MAP_BY},
    {"bindto", required_argument, NULL, BIND_TO}, // As Open MPI 5's mpirun respells them.
    {"mapby", required_argument, NULL, MAP_BY},
    {"report", no_argument, NULL, REPORT},
    {"check", no_argument, NULL, CHECK},
    {"no-check", no_argument, NULL, NO_CHECK},
    {"placement", required_argument, NULL, PLACEMENT},
    {"auto-place", required_argument, NULL, AUTO_PLACE},
    {"report-bindings", no_argument, NULL, REPORT_BINDINGS},
    {"tag-output", no_argument, NULL, TAG_OUTPUT},
    {"timeout", required_argument, NULL, TIMEOUT},
    {"share-lib", required_argument, NULL, SHARE},
    {"wdir", required_argument, NULL, FOLDER},
    {"wd", required_argument, NULL, FOLDER},
    {"gdb", no_argument, NULL, GDB},
    {"mca", required_argument, NULL, MCA},
    {"oversubscribe", no_argument, NULL, IGNORE},
    {"allow-run-as-root", no_argument, NULL, AS_ROOT},
    {"help", no_argument, NULL, HELP},
    {"version", no_argument, NULL, VERSION},
    {0},
};

// NOLINTBEGIN(bugprone-suspicious-missing-comma): each name is a prefix and a suffix.
static const char *const settings[] = {
    [TOPOLOGY] = HLS_SETTING_TOPOLOGY,
    [BIND_TO] = HLS_SETTING_BIND_TO,
    [MAP_BY] = HLS_SETTING_MAP_BY,
    [REPORT] = HLS_SETTING_REPORT,
    [REPORT_BINDINGS] = HLS_SETTING_REPORT_BINDINGS,
    [TAG_OUTPUT] = HLS_SETTING_TAG_OUTPUT,
    [PLACEMENT] = HLS_SETTING_PLACEMENT,
    [AUTO_PLACE] = HLS_SETTING_AUTO_PLACE,
};
// NOLINTEND(bugprone-suspicious-missing-comma)

int parse_number(const char *text, const char *what, int largest) {
    char *end;
    long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > largest)
        hls_stop(USAGE_STATUS, "%s must be a number from 1 to %d, not '%s'", what, largest, text);
    return (int)number;
}

void set_variable(const char *name, const char *value) {
    if (!value || setenv(name, value, true) != 0)
        hls_stop(EXIT_FAILURE, "cannot set %s: %s", name, strerror(errno));
}

static void set(const char *name, char *allocated_value) {
    set_variable(name, allocated_value);
    free(allocated_value);
}

static void enter_folder(const char *folder) {
    if (chdir(folder) != 0)
        hls_stop(EXIT_FAILURE, "cannot enter --wdir %s: %s", folder, strerror(errno));
    set("PWD", realpath(".", NULL));
}

// The ranks on this node inherit the whole environment, so a name alone matters only to others.
static void export(struct command *command, char *assignment) {
    if (strchr(assignment, '=')) {
        const char *value = strchr(assignment, '=') + 1;
        set_variable(strndupa(assignment, value - 1 - assignment), value);
    } else if (getenv(assignment)) {
        add_export(command, assignment);
    }
}

static void set_mca(const char *parameter, const char *value) {
    char *name = hls_format("OMPI_MCA_%s", parameter);
    set_variable(name, value);
    free(name);
}

// Returns false for an option that is not about other nodes.
static bool apply_to_nodes(int action, char **argv, struct command *command) {
    switch (action) {
    case RANKS_PER_NODE:
        set(HLS_SETTING_RANKS_PER_NODE,
            hls_format("%d", parse_number(optarg, "--ranks-per-node", MOST_RANKS)));
        return true;
    case HOSTS:
    case HOST_FILE:
        // Otherwise the hosts have been chosen.
        if (hls_started_processes() == 0 || is_in_srun_without_pmi())
            (action == HOSTS ? add_listed_hosts : add_hosts_in_file)(&command->hosts, optarg);
        return true;
    case MCA:
        if (argv[optind])
            set_mca(optarg, argv[optind]);
        optind++;
        return true;
    case AS_ROOT:
        set_variable("OMPI_ALLOW_RUN_AS_ROOT", "1");
        set_variable("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
        return true;
    default:
        return false;
    }
}

static void apply(int action, struct command *command) {
    switch (action) {
    case RANKS:
        set(HLS_SETTING_RANKS, hls_format("%d", parse_number(optarg, "-n", INT_MAX)));
        break;
    case TIMEOUT:
        set(HLS_SETTING_TIMEOUT, hls_format("%d", parse_number(optarg, "--timeout", INT_MAX)));
        break;
    case SHARE:
        set(HLS_SETTING_SHARED_LIBRARIES,
            hls_format("%s:%s", getenv(HLS_SETTING_SHARED_LIBRARIES) ?: "", optarg));
        break;
    case EXPORT:
        export(command, optarg);
        break;
    case CHECK:
    case NO_CHECK:
        set_variable(HLS_SETTING_CHECK, action == CHECK ? "2" : "0");
        break;
    case GDB:
        command->under_gdb = true;
        break;
    case HARDWARE_THREADS:
        set_variable(HLS_SETTING_MAP_BY, getenv(HLS_SETTING_MAP_BY) ?: "hwthread");
        break;
    case IGNORE:
        break;
    case HELP:
    case VERSION:
        fputs(action == HELP ? help : "hlsrun (HLS) " HLS_VERSION "\n", stdout);
        exit(EXIT_SUCCESS);
    default:
        set_variable(settings[action], optarg ?: "yes");
    }
}

struct command parse_options(int argc, char **argv) {
    struct command command = {0};
    const char *folder = NULL;
    while (optind < argc) {
        const char *word = argv[optind];
        int action = getopt_long_only(argc, argv, "+:n:x:H:hV", options, NULL);
        if (action == -1)
            break;
        if (action == '?')
            hls_stop(USAGE_STATUS, "unknown option '%s'; see hlsrun --help", word);
        if (action == ':')
            hls_stop(USAGE_STATUS, "option '%s' needs a value; see hlsrun --help", word);
        if (action == FOLDER)
            folder = optarg;
        else if (!apply_to_nodes(action, argv, &command))
            apply(action, &command);
    }
    if (optind >= argc)
        hls_stop(USAGE_STATUS, "no program was given; see hlsrun --help");
    use_allocation(&command.hosts);
    command.needs_mpirun = share_out_ranks(&command.hosts);
    if (command.under_gdb && (command.needs_mpirun || hls_started_processes() > 1))
        hls_stop(USAGE_STATUS, "--gdb needs a job that runs on this node alone");
    command.program = argv + optind;
    for (int i = optind; i < argc && !getenv(HLS_SETTING_STARTED_AS); i++)
        if (strcmp(argv[i], ":") == 0)
            hls_stop(USAGE_STATUS, "a job runs one program; several after ':' are not supported");
    if (folder && !command.needs_mpirun) {
        // Paths are looked for in the new folder, but may have been typed for the old one.
        char *typed = strchr(argv[optind], '/') ? realpath(argv[optind], NULL) : NULL;
        enter_folder(folder);
        if (typed && access(argv[optind], F_OK) != 0)
            argv[optind] = typed;
        else
            free(typed);
    }
    return command;
}
