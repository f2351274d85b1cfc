// SPDX-License-Identifier: LGPL-3.0-or-later
// Does what the options ask, which is mostly to leave settings for the preload in the environment.
#include "runtime/job/settings.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/launcher/launcher.h"
#include "runtime/share/command/join.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

// From 2.39 on, glibc ignores all of GLIBC_TUNABLES if it ends in a colon.
void prepend_to_variable(const char *list, const char *item) {
    const char *rest = getenv(list) ?: "";
    set(list, hls_format("%s%s%s", item, *rest ? ":" : "", rest));
}

static void set_number(const char *name, const char *text, const char *what, int largest) {
    set(name, hls_format("%d", parse_number(text, what, largest)));
}

// The ranks on this node inherit the whole environment, so a name alone matters only to others.
static void export(struct command *command, char *assignment) {
    const char *equals = strchr(assignment, '=');
    if (equals)
        set_variable(strndupa(assignment, equals - assignment), equals + 1);
    else if (getenv(assignment))
        ADD_WORDS(&command->for_mpirun, "-x", assignment);
}

// Some parameters are other spellings of options, which override them. choice.c has the rest.
static void set_mca(const char *parameter, const char *value) {
    char *name = hls_format("OMPI_MCA_%s", parameter);
    set_variable(name, value);
    free(name);
    if (strcmp(parameter, "hwloc_base_binding_policy") == 0)
        set_variable(HLS_SETTING_BIND_TO, getenv(HLS_SETTING_BIND_TO) ?: value);
    if (strcmp(parameter, "rmaps_base_mapping_policy") == 0)
        set_variable(HLS_SETTING_MAP_BY, getenv(HLS_SETTING_MAP_BY) ?: value);
}

void allow_root(void) {
    set_variable("OMPI_ALLOW_RUN_AS_ROOT", "1");
    set_variable("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
}

void apply_option(const struct given_option *option, struct command *command) {
    const struct option_rule *rule = option->rule;
    char *value = option->values[0] ?: "";
    // Open MPI 5 takes the settings for starting a job from here, and not from OMPI_MCA_ variables.
    if (rule->use == FOR_STARTING)
        add_option(&command->for_mpirun, option->name, option);
    switch (rule->action) {
    case SET:
        set(rule->setting, hls_format("%s%s", rule->prefix ?: "", value));
        break;
    case AUTO_SHARE:
        hls_check_share_scope(share_scope(option), "--auto-share");
        break;
    case RANKS:
        set_number(HLS_SETTING_RANKS, value, "-n", INT_MAX);
        break;
    case RANKS_PER_NODE:
        set_number(HLS_SETTING_RANKS_PER_NODE, value, "--ranks-per-node", MOST_RANKS);
        break;
    case RANKS_PER_SOCKET:
        set(HLS_SETTING_MAP_BY,
            hls_format("ppr:%d:socket", parse_number(value, option->name, MOST_RANKS)));
        break;
    case TIMEOUT:
        set_number(HLS_SETTING_TIMEOUT, value, "--timeout", INT_MAX);
        break;
    case SHARE_LIBRARY:
        set(HLS_SETTING_SHARED_LIBRARIES,
            hls_format("%s:%s", getenv(HLS_SETTING_SHARED_LIBRARIES) ?: "", value));
        break;
    case EXPORT:
        export(command, value);
        break;
    case HOSTS:
    case HOST_FILE:
        // Otherwise the hosts have been chosen.
        if (hls_started_processes() == 0 || is_in_srun_without_pmi())
            (rule->action == HOSTS ? add_listed_hosts : add_hosts_in_file)(&command->hosts, value);
        break;
    case MCA:
        set_mca(value, option->values[1]);
        break;
    case AS_ROOT:
        allow_root();
        break;
    case HARDWARE_THREADS:
        set_variable(HLS_SETTING_MAP_BY, getenv(HLS_SETTING_MAP_BY) ?: "hwthread");
        break;
    default:
        break;
    }
}

// As under mpirun, the environment gives the default of --timeout, and 0 means none.
void inherit_timeout(void) {
    const char *seconds = getenv("MPIEXEC_TIMEOUT");
    if (!getenv(HLS_SETTING_TIMEOUT) && seconds && *seconds && strcmp(seconds, "0") != 0)
        set_number(HLS_SETTING_TIMEOUT, seconds, "MPIEXEC_TIMEOUT", INT_MAX);
}

void enter_folder(const struct command_line *line) {
    const struct given_option *folder = find_given(line, FOLDER);
    if (!folder)
        return;
    if (chdir(folder->values[0]) != 0)
        hls_stop(EXIT_FAILURE, "cannot enter --wdir %s: %s", folder->values[0], strerror(errno));
    set("PWD", realpath(".", NULL));
}

void redirect_streams(const struct command_line *line) {
    const struct given_option *input = find_given(line, INPUT);
    if (input && strcmp(input->values[0], "none") == 0 && !freopen("/dev/null", "r", stdin))
        hls_stop(EXIT_FAILURE, "cannot open /dev/null for --stdin none: %s", strerror(errno));
    if (find_given(line, MERGE_OUTPUT))
        dup2(STDOUT_FILENO, STDERR_FILENO);
}
