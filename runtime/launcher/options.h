// SPDX-License-Identifier: LGPL-3.0-or-later
// hlsrun's command line: its own options and those of Open MPI 4's and 5's mpirun.
#pragma once

#include <stdbool.h>

// Which jobs an option is for.
enum use {
    LIKE_MPIRUN,    // hlsrun does it for threads, and mpirun for processes.
    FOR_STARTING,   // It is about mpirun's own work, so mpirun gets it whenever it is called.
    NEEDS_MPIRUN,   // Only mpirun does it, so the ranks become processes.
    OWN,            // mpirun never gets it.
    OWN_TO_THREADS, // Nor does it work with processes.
    REFUSED,
};

// What hlsrun itself does about an option.
enum action {
    NOTHING,
    SET,
    RANKS,
    RANKS_PER_NODE,
    RANKS_PER_SOCKET,
    TIMEOUT,
    SHARE_LIBRARY,
    EXPORT,
    FOLDER,
    HOSTS,
    HOST_FILE,
    MCA,
    AS_ROOT,
    HARDWARE_THREADS,
    RANK_BY,
    INPUT,
    MERGE_OUTPUT,
    APPLICATION_FILE,
    GDB,
    AUTO_SHARE, // It alone may have a value or not.
    THREADS,
    PROCESSES,
    HELP,
    VERSION,
};

struct option_rule {
    const char *names; // Without dashes, and separated by spaces.
    int value_count;
    enum use use;
    enum action action;
    const char *setting; // SET puts `prefix` and the option's value, if it has one, in this.
    const char *prefix;
    const char *hydra; // The same option of MPICH's launcher, or "" if that needs none.
};

struct given_option {
    const struct option_rule *rule;
    char *name; // With one dash before a letter, and two before a word.
    char *values[2];
    int part;
};

struct command_line {
    int option_count;
    struct given_option *options;
    // A colon begins a new part, with options and a program of its own.
    int part_count;
    char ***parts; // Each a program and its arguments, up to a NULL.
};

#define FOR_EACH_OPTION(option, line)                           \
    for (const struct given_option *(option) = (line)->options; \
         (option) < (line)->options + (line)->option_count; (option)++)

static inline char *share_scope(const struct given_option *auto_share) {
    return auto_share->values[0] ?: "numa";
}

// Returns NULL if there is no option of that name.
const struct option_rule *find_rule(const char *name);

// Stops at a bad option, and after --help.
struct command_line read_command_line(char **argv);

// The last that was given with this action, or NULL.
const struct given_option *find_given(const struct command_line *line, enum action action);

// The first that was given for this use, or NULL.
const struct given_option *find_given_for(const struct command_line *line, enum use use);

extern const char usage[];
