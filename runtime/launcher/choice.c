// SPDX-License-Identifier: LGPL-3.0-or-later
// Chooses between ranks that are threads and ranks that are processes. obstacles.c has the reasons
// that lie in the program's own file.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/launcher/launcher.h"

// The other spellings of options that only mpirun does.
#define MPIRUNS_PARAMETERS                                                           \
    "@(mca_base_envar_file_prefix|rmaps_base_ranking_policy|"                        \
    "rmaps_rank_file_*|hwloc_base_cpu_@(list|set)|orte_@(tag|timestamp|xml)_output|" \
    "orte_@(output_filename|rankfile|default_hostfile|abort_on_non_zero_status))"

// Threads are numbered in the order in which they are mapped, and only rank 0 has input.
static const struct given_option *find_option_for_mpirun(const struct command_line *line) {
    const struct given_option *order = find_given(line, RANK_BY), *input = find_given(line, INPUT);
    const char *map_by = getenv(HLS_SETTING_MAP_BY) ?: "core";
    if (order && !(matches_any(order->values[0], "@(slot|core|fill)") &&
                   matches_any(map_by, "@(slot|core|ppr)*")))
        return order;
    if (input && !matches_any(input->values[0], "@(0|none)"))
        return input;
    FOR_EACH_OPTION (option, line)
        if (option->rule->action == MCA && matches_any(option->values[0], MPIRUNS_PARAMETERS))
            return option;
    return find_given_for(line, NEEDS_MPIRUN);
}

static char *reason_in_options(const struct command_line *line) {
    const struct given_option *option = find_option_for_mpirun(line);
    if (line->part_count > 1)
        return hls_format("the job has several programs");
    if (option)
        return hls_format("only mpirun does %s%s%s", option->name, option->values[0] ? " " : "",
                          option->values[0] ?: "");
    return find_given(line, PROCESSES) ? hls_format("--processes was given") : NULL;
}

// In `time ./solver`, threads would be the ranks of `time`. Python has such calls too, but loads
// MPI itself.
static bool is_wrapper(const struct program *program, char *const *words) {
    return !program->is_python &&
           (program->starts_programs || mpi_of_command(words + 1).family != NO_MPI);
}

// Whether hlsrun is already one of the processes of mpirun or srun, or stands in for a program.
static bool is_started_for_threads(void) {
    return hls_started_processes() > 1 || getenv(HLS_SETTING_STARTED_AS) ||
           (hls_started_processes() == 1 && getenv("OMPI_COMM_WORLD_SIZE"));
}

// The option or command that works only with threads, or NULL.
static const char *who_needs_threads(const struct command_line *line) {
    const struct given_option *option = find_given_for(line, OWN_TO_THREADS);
    if (option)
        return option->name;
    return getenv(HLS_SETTING_RECORD) && !hls_records_processes() ? "hlsprof record" : NULL;
}

static char *reason_in_program(const struct command_line *line, const struct program *program) {
    const char *name = line->parts[0][0];
    struct obstacle obstacle = program->obstacle;
    if (!obstacle.reason && program->names_open_mpi)
        return NULL;
    struct mpi mpi = mpi_of_program(program->path);
    if (mpi.family == MPICH || mpi.family == OTHER_MPI)
        return hls_format("%s was built for another MPI (%s)", name, basename(mpi.library));
    if (obstacle.is_firm)
        return hls_format("%s %s", name, obstacle.reason);
    // What follows is a guess, which gives way to any sign that threads are wanted.
    if (mpi.has_hls || is_started_for_threads() || who_needs_threads(line) ||
        getenv(HLS_SETTING_GDB))
        return NULL;
    if (mpi.family == NO_MPI && is_wrapper(program, line->parts[0]))
        obstacle.reason = "starts other programs";
    return obstacle.reason ? hls_format("%s %s", name, obstacle.reason) : NULL;
}

char *why_processes(const struct command_line *line, const struct program *program) {
    char *reason = program->path ? reason_in_program(line, program) : NULL;
    int status = reason ? CANNOT_RUN : USAGE_STATUS;
    reason = reason ?: reason_in_options(line);
    if (reason && who_needs_threads(line))
        hls_stop(status, "%s needs ranks that are threads, but %s", who_needs_threads(line),
                 reason);
    if (reason && is_started_for_threads())
        hls_stop(status,
                 "%s, so its ranks must be processes; start it with hlsrun, mpirun or srun alone",
                 reason);
    return reason;
}
