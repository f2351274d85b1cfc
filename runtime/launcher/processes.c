// SPDX-License-Identifier: LGPL-3.0-or-later
// Hands a job whose ranks cannot be threads to the launcher of its MPI.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/launcher/launcher.h"

#include <libgen.h>
#include <stdio.h>

static void combine(struct mpi *job, struct mpi part) {
    if (job->family != NO_MPI && part.family != NO_MPI && job->family != part.family)
        hls_stop(CANNOT_RUN,
                 "the programs of one job need the same MPI, but these load %s and %s; build them "
                 "all with one wrapper",
                 job->library ?: "Open MPI", part.library ?: "Open MPI");
    if (job->family == NO_MPI)
        *job = part;
}

static struct mpi mpi_of_job(const struct command_line *line) {
    struct mpi mpi = {0};
    for (int part = 0; part < line->part_count; part++)
        combine(&mpi, mpi_of_command(line->parts[part]));
    return mpi;
}

// An MPI with a prefix of its own has its launcher there.
static const char *find_launcher(const struct mpi *mpi) {
    const char *name = mpi->family == MPICH ? "mpiexec.hydra" : "mpirun";
    char *library = mpi->library ? realpath(mpi->library, NULL) : NULL;
    char *beside = library ? hls_format("%s/bin/%s", dirname(dirname(library)), name) : NULL;
    free(library);
    if (beside && access(beside, X_OK) == 0)
        return beside;
    free(beside);
    if (mpi->family == OTHER_MPI)
        hls_stop(CANNOT_RUN, "found no launcher for %s; start the program with that MPI's own",
                 mpi->library);
    return mpi->family == MPICH ? name : open_mpi_launcher;
}

static bool stays_on_this_node(const struct command *command) {
    for (int i = 0; i < command->hosts.count; i++)
        if (!command->hosts.list[i].is_here)
            return false;
    return command->hosts.count > 0 || hls_number_in("SLURM_JOB_NUM_NODES") <= 1;
}

static bool mentions_oversubscribing(const struct command_line *line) {
    FOR_EACH_OPTION (option, line)
        if (strstr(option->name, "oversubscribe") ||
            strcasestr(option->values[0] ?: "", "oversubscribe"))
            return true;
    return false;
}

static void add_mpirun_options(struct words *words, const struct command_line *line, int part) {
    FOR_EACH_OPTION (option, line) {
        enum action action = option->rule->action;
        if (option->part == part && option->rule->use != OWN)
            add_option(words,
                       action == RANKS            ? "-n"
                       : action == RANKS_PER_NODE ? "-N"
                                                  : option->name,
                       option);
    }
    add_exports_of_hls(words);
    if (hls_records_processes())
        ADD_WORDS(words, "-x", "LD_PRELOAD");
}

// As with threads, ranks may outnumber the cores, and root may run on its own node.
static void prepare_for_mpirun(struct words *words, const struct command *command) {
    if (!mentions_oversubscribing(&command->line))
        add_word(words, "--oversubscribe");
    if (stays_on_this_node(command))
        allow_root();
    // A script may hide a program of MPICH's, whose processes would each run alone. MPICH takes
    // this for a bad address, and stops with its text.
    if (!getenv("PMI_PORT"))
        set_variable("PMI_PORT", "hlsrun, which took this MPICH program for Open MPI's; start it "
                                 "with its own mpiexec");
}

static void add_hlsshare(struct words *words, const struct command_line *line) {
    const struct given_option *option = find_given(line, AUTO_SHARE);
    char *launcher = option ? realpath("/proc/self/exe", NULL) : NULL;
    if (launcher)
        ADD_WORDS(words, hls_format("%s/hlsshare", dirname(launcher)), "--scope",
                  share_scope(option), getenv(HLS_SETTING_REPORT) ? "--report" : NULL);
    free(launcher);
}

// A program of hlscc's changes to Open MPI's libraries by executing itself again, which valgrind
// would not follow.
static void add_open_mpi_for_valgrind(struct words *words, char **command, const char *preloads) {
    char **word = command;
    while (*word && !matches_any(basename(*word), "valgrind?(.bin)"))
        word++;
    const char *namesakes = *word ? mpi_of_command(word).namesakes : NULL;
    if (namesakes)
        ADD_WORDS(words, "env", hls_format("LD_PRELOAD=%s%s", namesakes, preloads));
}

void run_processes(struct command *command, const char *reason, char **initial_environment) {
    const struct command_line *line = &command->line;
    struct mpi mpi = mpi_of_job(line);
    struct words words = {0};
    add_word(&words, find_launcher(&mpi));

    char *preloads = hls_format("%s", getenv("LD_PRELOAD") ?: "");
    // The launcher now does what the options ask, and each part's -x is for that part alone.
    environ = initial_environment;
    FOR_EACH_OPTION (option, line)
        if (option->rule->use == OWN)
            apply_option(option, command);
    if (mpi.family == MPICH)
        prepare_for_hydra(&words, command);
    set_variable(HLS_SETTING_PROCESSES, "yes");
    if (!find_given(line, PROCESSES))
        fprintf(stderr, "hlsrun: %s, so %s starts the ranks as processes\n", reason, words.list[0]);
    if (mpi.family != MPICH)
        prepare_for_mpirun(&words, command);
    // An interpreter loads MPI with dlopen. It may load libhls so too, whose thread-local storage
    // is more than glibc keeps spare.
    if (mpi.family == NO_MPI)
        prepend_to_variable("GLIBC_TUNABLES", SPARE_STATIC_TLS);

    for (int part = 0; part < line->part_count; part++) {
        if (part > 0)
            add_word(&words, ":");
        (mpi.family == MPICH ? add_hydra_options : add_mpirun_options)(&words, line, part);
        if (mpi.family == NO_MPI)
            ADD_WORDS(&words, "-x", "GLIBC_TUNABLES");
        add_open_mpi_for_valgrind(&words, line->parts[part], preloads);
        add_hlsshare(&words, line);
        add_words(&words, line->parts[part]);
    }
    become(&words, "to start the ranks as processes");
}
