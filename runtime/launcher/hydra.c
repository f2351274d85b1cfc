// SPDX-License-Identifier: LGPL-3.0-or-later
// Says what the options ask in the words of Hydra, the launcher of MPICH and its descendants.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/launcher/launcher.h"

static bool is_for_one_program(const struct given_option *option) {
    enum action action = option->rule->action;
    return action == RANKS || action == EXPORT || action == FOLDER;
}

static void check_option(const struct given_option *option) {
    // Both launchers know the levels by the same names, but not what may follow them.
    bool has_modifier = option->rule->action == SET && strchr(option->values[0] ?: "", ':');
    if (!option->rule->hydra || has_modifier || (option->part > 0 && !is_for_one_program(option)))
        hls_stop(
            USAGE_STATUS,
            "%s%s%s cannot be passed on to MPICH's launcher; leave it out, or use that mpiexec",
            option->name, has_modifier ? " " : "", has_modifier ? option->values[0] : "");
}

static void add_hosts(struct words *words, const struct hosts *hosts) {
    char *list = NULL;
    for (const struct host *host = hosts->list; host < hosts->list + hosts->count; host++) {
        char *longer =
            hls_format("%s%s%s:%d", list ?: "", list ? "," : "", host->name, host->slots);
        free(list);
        list = longer;
    }
    if (list)
        ADD_WORDS(words, "-hosts", list);
}

// Hydra does not count cores, and would start one rank on a node.
static bool knows_rank_count(const struct command *command) {
    return find_given(&command->line, RANKS) || find_given(&command->line, RANKS_PER_NODE) ||
           (command->hosts.count > 0 ? are_all_counted(&command->hosts) : !!getenv("SLURM_JOB_ID"));
}

void prepare_for_hydra(struct words *words, const struct command *command) {
    add_hosts(words, &command->hosts);
    FOR_EACH_OPTION (option, &command->line) {
        enum action action = option->rule->action;
        if (option->rule->use == OWN)
            continue;
        check_option(option);
        if (action == TIMEOUT)
            set_variable("MPIEXEC_TIMEOUT", option->values[0]);
        if (*option->rule->hydra && !is_for_one_program(option) && action != HOSTS &&
            action != HOST_FILE)
            add_option(words, option->rule->hydra, option);
    }
    if (!knows_rank_count(command))
        hls_stop(USAGE_STATUS, "MPICH's launcher needs the number of ranks; give -n");
}

// Hydra passes the whole environment on, so -x matters only with a value.
void add_hydra_options(struct words *words, const struct command_line *line, int part) {
    FOR_EACH_OPTION (option, line) {
        if (option->part != part || !is_for_one_program(option))
            continue;
        char *value = option->values[0], *equals = strchr(value, '=');
        if (option->rule->action != EXPORT)
            add_option(words, option->rule->hydra, option);
        else if (equals)
            ADD_WORDS(words, (char *)option->rule->hydra,
                      hls_format("%.*s", (int)(equals - value), value), equals + 1);
    }
}
