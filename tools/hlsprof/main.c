// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/commands.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *help;
} commands[] = {
    {"record", record_command,
     "hlsprof record [OPTION...] [-o RUN.db] -- hlsrun -n N PROGRAM [ARGUMENT...]\n"
     "  Runs the job, and writes what it finds to RUN.db (by default run.db).\n"
     "  --share             find the objects that are equal on all ranks (the default);\n"
     "                      alone, it also takes mpirun or srun in place of hlsrun\n"
     "  --writes            the same, and find the statements that change them\n"
     "  --cache             count cache misses per object; build with 'hlscc --profile'\n"
     "  --cache-size BYTES  the same, with a last cache of this size\n"
     "  --all-sets          the same, simulating all sets instead of one in 16\n"
     "  --counters EVENTS   read these PAPI events over time; separate them with commas,\n"
     "                      and say 'default' for faults, processor time, and HLS's own\n"
     "  --latency           look for contention for memory\n"
     "  --sample-event NAME the same, sampling this event of libpfm4\n"
     "  --sample-period N   the same, sampling every Nth event\n"
     "hlsprof record --import PERF.data [--idle-latency LOCAL[,REMOTE]] [-o RUN.db]\n"
     "  Takes the samples of 'perf mem record' instead of running a job.\n"},
    {"report", report_command,
     "hlsprof report RUN.db [--json] [--html FILE]\n"
     "  Prints what a recorded run shows, or writes it as a web page.\n"},
    {"patch", patch_command,
     "hlsprof patch RUN.db [-o FILE]\n"
     "  Writes the pragmas that share what 'record --share --writes' found, as a patch for the\n"
     "  sources below this folder (by default hls.patch). Says what it leaves alone, and why.\n"},
    {"advise", advise_command,
     "hlsprof advise [OPTION...] RUN.db\n"
     "hlsprof advise [OPTION...] --static [-n RANKS] PROGRAM [LIBRARY...]\n"
     "  Chooses each object's memory, from cache misses or from a build by 'hlscc --analyze'.\n"
     "  -o FILE             write the choice for 'hlsrun --placement'\n"
     "  --memory FILE       use these memories, in lines of name,load_latency,store_latency,size\n"
     "  --topology FILE     use the machine of this hwloc XML file or synthetic description\n"
     "  -n RANKS            count the copies of so many ranks on a node\n"},
    {"counters", counters_command,
     "hlsprof counters\n"
     "  Lists the events that --counters can read here, and says why it cannot read others.\n"},
    {"validate", validate_command,
     "hlsprof validate [-n RANKS] [--cache-size BYTES] [--counters EVENTS]\n"
     "  Compares the known memory traffic of some kernels with what is observed.\n"
     "  --cache-size BYTES  take the last cache to be of this size\n"
     "  --counters EVENTS   also try these, whose sum must count the lines read and written\n"},
};

static const struct command *const end_of_commands = commands + sizeof commands / sizeof *commands;

void show_help(void) {
    puts("Usage: hlsprof COMMAND [ARGUMENT...]\n"
         "Finds what the ranks of an MPI program can share, and where to place its data.");
    for (const struct command *command = commands; command < end_of_commands; command++)
        printf("\n%s", command->help);
    puts("\nhlsprof --help, --version");
    exit(EXIT_SUCCESS);
}

void refuse_option(int result, char **argv) {
    const char *word = argv[optind - 1];
    if (result == ':')
        errx(USAGE_STATUS, "%s needs a value; see 'hlsprof --help'", word);
    const char letter[] = {'-', (char)optopt, '\0'};
    if (optopt && strncmp(word, "--", 2) != 0)
        word = letter;
    errx(USAGE_STATUS, "%s has no option %s; see 'hlsprof --help'", argv[0], word);
}

static int dispatch(int argc, char **argv) {
    if (argc == 0)
        errx(USAGE_STATUS, "name a command; see 'hlsprof --help'");
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0)
        show_help();
    if (strcmp(argv[0], "--version") == 0) {
        puts("hlsprof (HLS) " HLS_VERSION);
        return EXIT_SUCCESS;
    }
    for (const struct command *command = commands; command < end_of_commands; command++)
        if (strcmp(argv[0], command->name) == 0)
            return command->run(argc, argv);
    errx(USAGE_STATUS, "there is no command '%s'; see 'hlsprof --help'", argv[0]);
}

int main(int argc, char **argv) {
    opterr = 0;
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        err(EXIT_FAILURE, "cannot write the output");
    return status;
}
